// The driver's own waits keep a core busy for as long as they last. These poll it at first, which
// answers as quickly, and then sleep between polls for a small part of the time so far.
#pragma once

#include <functional>

#include "backends/cuda/driver.hpp"

namespace ingot::cuda {

enum class Urgency {
  High,  // The device is idle from the end of this work until the host hears of it.
  Low,   // The device has more to do meanwhile.
};

CUresult awaitEvent(CUevent event);
CUresult awaitStream(CUstream stream);

// Returns false if the event fails, or `givesUp` holds first.
bool awaitEventUnless(CUevent event, const std::function<bool()>& givesUp);

// What a wait learns of the time between two events, at no further cost. It is all zeros unless
// the second came between two polls that were moments apart.
struct Sighting {
  uint64_t nanoseconds = 0;
  uint64_t endTime = 0;  // In hostNanoseconds().
};

// Waits for `end`, which was recorded after `start` on the same stream.
CUresult awaitInterval(CUevent start, CUevent end, Urgency urgency, Sighting& sighting);

}  // namespace ingot::cuda
