#pragma once

#include <memory>

#include "backends/cuda/clock.hpp"
#include "backends/cuda/event_pool.hpp"
#include "backends/cuda/memory/coherence.hpp"
#include "hal/device.hpp"

namespace ingot::cuda {

// What the streams of a device share. A context takes a good part of a second to make, and hundreds
// of megabytes, so these are made only once the device is used. They are never destroyed.
struct Services {
  const hal::Device& device;
  std::unique_ptr<Context> context;
  std::unique_ptr<Coherence> coherence;
  std::unique_ptr<Clock> clock;
  std::unique_ptr<Pool> inlinePool;  // It holds the bytes of setBytes calls.
  EventPool events;
};

}  // namespace ingot::cuda
