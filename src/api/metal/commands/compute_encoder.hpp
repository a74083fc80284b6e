#pragma once

#include <memory>

#include "api/metal/commands/command_encoder.hpp"
#include "api/metal/errors.hpp"
#include "api/metal/programs/compute_pipeline.hpp"

namespace ingot::api {

// What the compute encoders of Metal 3 and Metal 4 share.
class ComputeEncoder : public CommandEncoder {
 public:
  ComputeEncoder(Recorder& commands, bool isSerial)
      : CommandEncoder(commands, "computeCommandEncoder", isSerial) {}

  void setPipeline(const MTL::ComputePipelineState* handle) {
    setState("setComputePipelineState", [&]() -> Status {
      if (handle == nullptr) return isNil("the pipeline state");
      auto& pipeline = *unwrap<ComputePipelineState>(handle);
      if (state->pipeline == pipeline.core) return {};
      commands->keep(pipeline);
      state->pipeline = pipeline.core;
      return {};
    });
  }

  void setGroupMemory(uint64_t length, uint64_t index) {
    if (length % abi::kGroupMemoryAlignment != 0 && checksApi())
      reportMisuse(
          "api-misuse",
          fmt::format("setThreadgroupMemoryLength: {} bytes at index {} are no multiple of 16",
                      length, index));
    setState("setThreadgroupMemoryLength",
             [&] { return state->table.setGroupMemory(index, length); });
  }

  void setImageblockSize(uint64_t width, uint64_t height) {
    setState("setImageblockWidth", [&] { return state->table.setImageblockSize(width, height); });
  }

  struct State {
    static void* operator new(size_t bytes) { return takeStorage(bytes); }
    static void operator delete(void* storage) { returnStorage(storage, sizeof(State)); }

    std::shared_ptr<const runtime::Pipeline> pipeline;
    runtime::BindingTable table;
  };

  std::unique_ptr<State> state = std::make_unique<State>();

 protected:
  // An encoder may sit in a pool long after it ends, and must not hold memory that long.
  void didEnd() override { state.reset(); }
};

}  // namespace ingot::api
