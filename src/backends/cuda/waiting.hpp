// The driver's own waits keep a core busy for as long as they last. These poll it at first, which
// answers as quickly, and then sleep between polls for a small part of the time so far.
#pragma once

#include "backends/cuda/driver.hpp"

namespace ingot::cuda {

enum class Urgency {
  High,  // The device is idle from the end of this work until the host hears of it.
  Low,   // The device has more to do meanwhile.
};

CUresult awaitEvent(CUevent event, Urgency urgency = Urgency::High);
CUresult awaitStream(CUstream stream);

}  // namespace ingot::cuda
