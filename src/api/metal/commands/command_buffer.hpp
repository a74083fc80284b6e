#pragma once

#include <Metal/MTLCommandBuffer.hpp>
#include <mutex>

#include "api/foundation/error.hpp"
#include "api/metal/commands/command_queue.hpp"
#include "api/metal/commands/recorder.hpp"

namespace ingot::api {

class CommandBuffer final : public Implements<MTL::CommandBuffer, Recorder> {
 public:
  CommandBuffer(CommandQueue& queue, bool retainsReferences, const Ref<LogState>& logState);
  ~CommandBuffer() override;

  Status checkRecording() const override;

  void commit();
  Error* error();

  const Ref<CommandQueue> queue;

 private:
  void retire();

  std::once_flag errorMade_;
  Ref<Error> error_;
};

}  // namespace ingot::api
