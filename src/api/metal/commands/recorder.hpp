#pragma once

#include <memory>
#include <string>
#include <vector>

#include "api/metal/commands/debug_trail.hpp"
#include "api/metal/commands/encoder_history.hpp"
#include "api/metal/memory/buffer.hpp"
#include "api/metal/memory/residency_set.hpp"
#include "runtime/commands/command_buffer.hpp"

namespace ingot::api {

// What encoders write into: a command buffer of Metal 3 or of Metal 4.
class Recorder : public DeviceObject {
 public:
  Recorder(Device& device, std::shared_ptr<runtime::CommandBuffer> core, bool retainsReferences);

  virtual Status checkRecording() const = 0;

  // Fails the command buffer or, if it is too late or too early for that, tells stderr.
  void reject(const char* call, const ingot::Error& error, const std::string& encoderTrail = "");
  std::string describeTrail() const { return trail.describe("command buffer", label); }

  // Keeps the handle valid until the commands have run. The runtime keeps the memory in any case.
  void keep(Resource& resource);
  void keep(Object& object);
  void useResidencySets(const MTL::ResidencySet* const sets[], uint64_t count);

  // Nothing more will be encoded.
  void seal();

  // The command buffer is recording, and has no open encoder.
  Status checkBetweenEncoders() const;
  Status beginEncoder(const Object& encoder);
  void endEncoder() { encoder_ = nullptr; }
  // No encoder is open once the command buffer has stopped recording.
  bool isOpen(const Object& encoder) const { return encoder_ == &encoder; }

  std::shared_ptr<runtime::CommandBuffer> core;  // Null in Metal 4 while it holds no commands.
  const bool retainsReferences;
  DebugTrail trail;
  std::unique_ptr<EncoderHistory> history;  // Null unless the program asked for it.

 protected:
  std::vector<Ref<Object>> kept_;
  ResidencySets residencySets_;

 private:
  // Whether Metal does. Ingot orders all of a queue's work in any case.
  virtual bool tracksHazards() const { return true; }

  const uint64_t serial_;
  const Object* encoder_ = nullptr;
};

// Many programs never read the status, and would otherwise see only wrong numbers. A failure that
// repeats is printed once.
void reportIfFailed(const runtime::CommandBuffer& completed);

}  // namespace ingot::api
