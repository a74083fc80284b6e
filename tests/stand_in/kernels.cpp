// C++ twins of merge.ptx, and of the MSL kernels in tests/conformance/portable_kernels.hpp.
#include "kernels.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <thread>
#include <vector>

#include "abi/ptx_entry.hpp"
#include "backends/cuda/memory/merger.hpp"
#include "stand_in.hpp"

namespace ingot::stand_in {
namespace {

std::atomic<bool> areKernelsHeld = false;

template <class T>
T* at(uint64_t address) {
  return reinterpret_cast<T*>(address);
}

void merge(const cuda::MergeJob& job, uint8_t* changedFlags, uint32_t granule) {
  counters().mergedBytes += job.size;
  for (uint64_t block = 0; block < job.size; block += cuda::kMergeAlignment) {
    std::array<uint8_t, cuda::kMergeAlignment> fresh;
    std::memcpy(fresh.data(), at<uint8_t>(job.source + block), fresh.size());
    uint8_t* twin = at<uint8_t>(job.twin + block);
    if (std::memcmp(fresh.data(), twin, fresh.size()) == 0) continue;
    if (changedFlags != nullptr) {
      changedFlags[block / cuda::kBytesPerChangedFlag] = 1;
      continue;
    }
    for (size_t i = 0; i < fresh.size(); i += granule) {
      if (std::memcmp(&fresh[i], twin + i, granule) != 0)
        std::memcpy(at<uint8_t>(job.destination + block + i), &fresh[i], granule);
    }
    std::memcpy(twin, fresh.data(), fresh.size());
  }
}

// A kernel's delay loop takes about a nanosecond a round.
void delay(uint32_t rounds) { std::this_thread::sleep_for(std::chrono::nanoseconds(rounds)); }

void add(const abi::Launch& launch) {
  const auto [first, stride, amount, rounds] = *at<std::array<uint32_t, 4>>(launch.buffers[1]);
  delay(rounds);
  for (uint32_t i = 0; i < launch.grid.threads[0]; ++i)
    at<uint8_t>(launch.buffers[0])[first + i * stride] += amount;
}

void increment(const abi::Launch& launch) {
  for (uint32_t i = 0; i < launch.grid.threads[0]; ++i) ++at<uint32_t>(launch.buffers[0])[i];
}

void copy(const abi::Launch& launch) {
  const auto [from, to] = *at<std::array<uint64_t, 2>>(launch.buffers[0]);
  std::copy_n(at<uint8_t>(from), launch.grid.threads[0], at<uint8_t>(to));
}

template <class T>
void numberEven(const abi::Launch& launch) {
  delay(2'000'000);
  for (uint32_t i = 0; i < launch.grid.threads[0]; ++i) at<T>(launch.buffers[0])[2 * i] = i;
}

template <class T>
void mix(const abi::Launch& launch) {
  T* to = at<T>(launch.buffers[0]);
  for (uint32_t i = 0; i < launch.grid.threads[0]; ++i)
    to[i] = to[i] * 3 + at<T>(launch.buffers[1])[i] + *at<uint32_t>(launch.buffers[2]);
}

void trapIf(const abi::Launch& launch) {
  if (*at<uint32_t>(launch.buffers[0]) != 0) *at<abi::Fault>(launch.fault) = abi::Fault::Trap;
}

const auto& kTwins = *new std::map<std::string_view, void (*)(const abi::Launch&)>{
    {"add", add},
    {"increment", increment},
    {"copy", copy},
    {"number_even_ushorts", numberEven<uint16_t>},
    {"number_even_uints", numberEven<uint32_t>},
    {"mix_bytes", mix<uint8_t>},
    {"mix_words", mix<uint32_t>},
    {"trap_if", trapIf},
};

}  // namespace

void holdKernels(bool areHeld) {
  areKernelsHeld = areHeld;
  areKernelsHeld.notify_all();
}

std::function<void()> bindKernel(std::string_view name, const cuda::KernelLaunch& launch) {
  if (name == "ingot_merge") {
    const auto* first = static_cast<const cuda::MergeJob*>(launch.arguments[0]);
    const auto* table = *static_cast<const cuda::MergeJob**>(launch.arguments[3]);
    return [jobs = std::vector(first, first + (table != nullptr ? 0 : launch.blocks[1])),
            table = std::span(table, table != nullptr ? launch.blocks[1] : 0),
            flags = *static_cast<uint8_t**>(launch.arguments[1]),
            granule = *static_cast<uint32_t*>(launch.arguments[2]),
            claim = *static_cast<cuda::MergeClaim**>(launch.arguments[4])] {
      if (claim != nullptr) {
        claim->hasStarted = 1;
        if (claim->isCancelled != 0) return;
      }
      for (const cuda::MergeJob& job : jobs) merge(job, flags, granule);
      for (const cuda::MergeJob& job : table) merge(job, flags, granule);
    };
  }
  const auto twin = kTwins.find(name);
  if (twin == kTwins.end()) return nullptr;
  return [run = twin->second, parameters = *static_cast<abi::PtxParameters*>(launch.arguments[0])] {
    areKernelsHeld.wait(true);
    abi::Launch launch = parameters.launch;
    if (parameters.indirectGroups != 0) {
      launch.grid.groups = *at<abi::Size3>(parameters.indirectGroups);
      std::ranges::transform(launch.grid.groups, launch.grid.groupSize, launch.grid.threads.begin(),
                             std::multiplies());
    }
    run(launch);
  };
}

}  // namespace ingot::stand_in
