// The driver's own waits keep a core busy for as long as they last. These poll it at first, which
// answers as quickly, and then sleep between polls for a small part of the time so far.
#pragma once

#include "backends/cuda/driver.hpp"

namespace ingot::cuda {

enum class Urgency {
  High,  // The device is idle from the end of this work until the host hears of it.
  Low,   // The device has more to do meanwhile.
};

// `seenAt` gets the time in hostNanoseconds() if the event came between two polls that were moments
// apart, and otherwise 0.
CUresult awaitEvent(CUevent event, Urgency urgency = Urgency::High, uint64_t* seenAt = nullptr);
CUresult awaitStream(CUstream stream);

}  // namespace ingot::cuda
