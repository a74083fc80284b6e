// Turns NVTX's binary payloads into the fields of an Event's text.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "trace/fields.hpp"
#include "trace/injection/schemas.hpp"

namespace ingot::trace {

// Nested values get keys such as `shape.sides[2]`. It reads no byte past a payload's size.
class PayloadDecoder {
 public:
  using Bytes = std::span<const std::byte>;

  // `key` is for a payload that is a plain value.
  void add(const PayloadType& type, const void* payload, size_t size, const std::string& key);
  void add(const Field& field);

  // What the payloads say of the event itself.
  const std::optional<std::string>& message() const { return message_; }
  std::optional<uint64_t> time() const { return time_; }

  std::string textNamed(std::string_view name) const;

 private:
  // Each of these returns how many of the bytes its value takes, or nothing if it does not fit.
  using Taken = std::optional<uint64_t>;

  Taken addValue(const PayloadType& type, Bytes bytes, const std::string& key);
  Taken addStruct(const PayloadType& type, Bytes bytes, const std::string& key);
  Taken addMember(const PayloadType::Member& member, Bytes bytes, const std::string& key,
                  std::span<const uint64_t> earlier);
  // Without a count, it ends with an element of zeros.
  Taken addRun(const PayloadType& type, Bytes bytes, const std::string& key,
               std::optional<uint64_t> count);

  std::string fields_;
  std::string lastText_;
  std::optional<std::string> message_;
  std::optional<uint64_t> time_;
  bool isFull_ = false;
};

// The text of an event with these payloads. A message among them replaces the name. A plain value
// gets the key.
std::string textWithPayloads(uint16_t domain, std::string_view name,
                             const nvtxPayloadData_t* payloads, size_t count,
                             std::string_view key = "payload");

}  // namespace ingot::trace
