#pragma once

#include <span>

#include "backends/cuda/event_pool.hpp"
#include "backends/cuda/launches.hpp"
#include "hal/commands.hpp"

namespace ingot::cuda {

// Puts the commands of one list on a CUDA stream.
class Enqueuer {
 public:
  Enqueuer(const Context& context, CUstream stream, const ListAddresses& addresses,
           std::span<const EventPool::Event> timestamps)
      : context_(context), stream_(stream), addresses_(addresses), timestamps_(timestamps) {}

  Status operator()(const hal::Dispatch& dispatch);
  Status operator()(const hal::Copy& copy);
  Status operator()(const hal::Fill& fill);
  Status operator()(const hal::Timestamp& timestamp);
  // Only a dispatch that says so overlaps the work before it.
  Status operator()(const hal::Barrier& /*barrier*/) const { return {}; }

 private:
  const Context& context_;
  CUstream stream_;
  ListAddresses addresses_;
  std::span<const EventPool::Event> timestamps_;
  bool followsKernel_ = false;  // The last thing that it enqueued was a kernel.
};

}  // namespace ingot::cuda
