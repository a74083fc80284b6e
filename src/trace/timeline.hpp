#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "trace/event.hpp"
#include "trace/perfetto/writer.hpp"

namespace ingot::trace {

// Lays events out on tracks whose slices nest, since Perfetto silently mispairs any that do not.
//
// A thread has a track for each domain. A process has lanes for the ranges that may overlap, a
// track for each command queue and counter, and one for the names of resources. Events must come
// roughly in order of time.
class Timeline {
 public:
  enum class Domain : uint32_t {};

  struct ThreadInfo {
    int32_t process;
    int32_t thread;
    std::string_view processName;
    std::string_view threadName;
  };

  // A track, and the slices that are open on it.
  struct Stack {
    uint64_t track = 0;
    uint64_t depth = 0;
    uint64_t lastTime = 0;
  };

  struct Thread {
    int32_t process;
    uint64_t track;
    std::vector<Stack> stacks;  // By domain.
  };

  static constexpr size_t kMaxOpenRanges = 1 << 18;

  explicit Timeline(PerfettoWriter& writer) : writer_(writer) { domainNamed(""); }

  // The global domain's name is empty.
  Domain domainNamed(std::string_view name);

  Thread openThread(const ThreadInfo& info);
  void add(Thread& thread, Domain domain, uint64_t time, const Event& event);

  // These end what is still open, and mark it as unfinished.
  void closeThread(Thread& thread, uint64_t time);
  void finish(uint64_t time);

  // What was wrong with the events, in sentences.
  std::vector<std::string> problems() const;

 private:
  struct DomainState {
    std::string name;
    std::map<uint32_t, std::string> categories;
  };

  struct Lanes {
    std::vector<Stack> all;
    std::set<size_t> free;
  };

  struct Queue {
    Stack stack;
    std::string name;
  };

  struct ThreadTrack {
    uint64_t track = 0;
    bool isNamed = false;
  };

  struct Process {
    uint64_t track = 0;
    std::string name;
    std::map<int32_t, ThreadTrack> threads;
    std::map<Domain, Lanes> lanes;
    std::map<uint64_t, std::pair<Lanes*, size_t>> openRanges;
    std::map<uint64_t, Queue> queues;
    std::map<std::pair<uint64_t, std::string>, uint64_t> counters;  // By id and the value's key.
    Stack resources;
  };

  Stack& stackOf(Thread& thread, Domain domain);
  ThreadTrack& trackOf(int32_t process, int32_t thread);
  Slice sliceOf(const Thread& thread, Domain domain, const Event& event);
  void begin(Stack& stack, uint64_t time, const Slice& slice);
  bool end(Stack& stack, uint64_t time, std::string_view text = {});
  void close(Stack& stack, uint64_t time);
  void startRange(Thread& thread, Domain domain, uint64_t time, const Event& event);
  void endRange(Process& process, uint64_t time, const Event& event);
  void addToQueue(const Thread& thread, const Event& event);
  void addSample(Process& process, Domain domain, uint64_t time, const Event& event);
  void nameResource(Process& process, uint64_t time, const Event& event);

  PerfettoWriter& writer_;
  std::vector<DomainState> domains_;
  std::map<int32_t, Process> processes_;
  uint64_t lastTrack_ = 0;
  size_t openRanges_ = 0;
  uint64_t droppedRanges_ = 0;
  uint64_t strayEnds_ = 0;
  uint64_t unfinished_ = 0;
};

}  // namespace ingot::trace
