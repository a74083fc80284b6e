#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/result.hpp"
#include "trace/event.hpp"
#include "trace/fields.hpp"
#include "trace/perfetto/schema.hpp"

namespace ingot::trace {

struct Slice {
  std::string_view text;  // As an Event's.
  std::string_view category;
  const Extras* extras = nullptr;  // For its colour, category number and payload.
  uint64_t flowOut = 0;
  uint64_t flowIn = 0;
};

// Streams a Perfetto trace to a file. Times are in hostNanoseconds().
//
// Until the first flush the file keeps what it held, and after each it is a whole trace. If a write
// fails it stays the last such trace, and later packets are discarded.
class PerfettoWriter {
 public:
  static Result<std::unique_ptr<PerfettoWriter>> create(const std::string& path);
  ~PerfettoWriter();

  void describeProcess(uint64_t track, int32_t process, std::string_view name);
  void describeThread(uint64_t track, int32_t process, int32_t thread, std::string_view name);
  void describeTrack(uint64_t track, uint64_t parent, std::string_view name,
                     std::string_view description);
  void describeCounter(uint64_t track, uint64_t parent, std::string_view name);

  void begin(uint64_t track, uint64_t time, const Slice& slice);
  // The text's name and fields are added to the slice's fields.
  void end(uint64_t track, uint64_t time, std::string_view text = {});
  void endUnfinished(uint64_t track, uint64_t time);
  void instant(uint64_t track, uint64_t time, const Slice& slice);
  void sample(uint64_t track, uint64_t time, const Field& number);

  // The first failure, if there has been one.
  Status flush();

 private:
  PerfettoWriter(std::string path, int file);

  template <class Fill>
  void addPacket(size_t textBytes, Fill fill);
  void addClock();
  void addPlainEvent(perfetto::EventType type, uint64_t track, uint64_t time,
                     std::string_view name);
  void addSlice(perfetto::EventType type, uint64_t track, uint64_t time, const Slice& slice);

  std::string path_;
  int file_;
  std::vector<char> buffer_;
  size_t used_ = 0;
  uint64_t written_ = 0;
  Status status_;
};

}  // namespace ingot::trace
