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

  using Handler = NS::Handler<MTL::CommandBuffer*>;
  void addScheduledHandler(const Handler& handler);
  void addCompletedHandler(const Handler& handler);

  void commit();
  Error* error();

  const Ref<CommandQueue> queue;

 private:
  bool admits(const char* call, const Handler& handler);
  void runCompletedHandlers();
  void retire();

  RecycledVector<Handler> completedHandlers_;
  std::once_flag errorMade_;
  Ref<Error> error_;
};

}  // namespace ingot::api
