// A stand-in for NVIDIA's driver, so that the CUDA back end is tested where there is no GPU.
//
// Device memory is host memory, and each stream is a thread. It cannot run PTX: a kernel is looked
// up by name among the C++ twins in kernels.cpp. It keeps the real driver's habits that Ingot has
// to work around: copies to pinned memory pass by the page tables, freeing waits for every stream,
// a capture forbids some calls on all threads, and a forked child may not call it.
//
// | Variable              | Effect |
// |-----------------------|--------|
// | STAND_IN_CAPABILITY   | The GPU's generation; 90 by default |
// | STAND_IN_INIT_RESULT  | What cuInit returns |
// | STAND_IN_NO_PINNING   | If it is 1, cuMemHostRegister fails |
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace ingot::stand_in {

// These count from the start of the process. Ingot's own merge kernel is not among the launches.
struct Counters {
  std::atomic<uint64_t> launches;
  std::atomic<uint64_t> earlyStarts;
  std::atomic<uint64_t> graphLaunches;
  std::atomic<uint64_t> nodeUpdates;
  std::atomic<uint64_t> mergedBytes;
  std::atomic<uint64_t> allocatedBytes;  // Freeing takes from this one.
  std::atomic<uint64_t> blockingWaits;   // The real driver spins in these.
  std::atomic<uint64_t> callsThatSpoilCapture;
};
Counters& counters();

// While they are held, no kernel but the merge kernel ends.
void holdKernels(bool areHeld);

// Acts as if some thread were capturing a graph in the global mode.
void setCapturing(bool isCapturing);

// While it is full, no large allocation succeeds.
void setFull(bool isFull);

std::string lastPtx();

}  // namespace ingot::stand_in
