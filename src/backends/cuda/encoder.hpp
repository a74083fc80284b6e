#pragma once

#include <span>

#include "backends/cuda/event_pool.hpp"
#include "hal/commands.hpp"

namespace ingot::cuda {

// Enqueues one list's commands.
class Encoder {
 public:
  Encoder(const Context& context, CUstream stream, CUdeviceptr inlineData,
          std::span<const EventPool::Event> timestamps)
      : context_(context), stream_(stream), inlineData_(inlineData), timestamps_(timestamps) {}

  Status operator()(const hal::Dispatch& dispatch) const;
  Status operator()(const hal::Copy& copy) const;
  Status operator()(const hal::Fill& fill) const;
  Status operator()(const hal::Timestamp& timestamp) const;
  // A CUDA stream orders all of its work.
  Status operator()(const hal::Barrier& /*barrier*/) const { return {}; }

 private:
  const Context& context_;
  CUstream stream_;
  CUdeviceptr inlineData_;
  std::span<const EventPool::Event> timestamps_;
};

}  // namespace ingot::cuda
