#include "backends/cpu/reference/fibres.hpp"

#include <ucontext.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "backends/cpu/reference/collectives.hpp"
#include "support/math.hpp"

namespace ingot::cpu {

struct Fibre : abi::ReferenceThread {
  const ReferenceJob* job = nullptr;
  uint32_t groupX = 0;
  uint32_t simdGroup = 0;
  bool isLive = false;
  ucontext_t context{};
  ucontext_t* scheduler = nullptr;
};

namespace {

// makecontext passes only ints to the function that it starts.
thread_local Fibre* starting = nullptr;

void fibreMain() {
  Fibre& fibre = *starting;
  const ReferenceJob& job = *fibre.job;
  job.entry(job.launch, job.groups, job.groupMemory, fibre.groupX, fibre.simdGroup, &fibre);
  fibre.isLive = false;
}

void suspend(abi::ReferenceThread* thread) {
  auto& fibre = *static_cast<Fibre*>(thread);
  swapcontext(&fibre.context, fibre.scheduler);
}

void resume(Fibre& fibre) { swapcontext(fibre.scheduler, &fibre.context); }

void start(Fibre& fibre, std::byte* stack, uint64_t stackBytes) {
  getcontext(&fibre.context);
  fibre.context.uc_stack = {.ss_sp = stack, .ss_size = stackBytes};
  fibre.context.uc_link = fibre.scheduler;
  makecontext(&fibre.context, fibreMain, 0);
  fibre.isLive = true;
  starting = &fibre;
  resume(fibre);
}

using Lanes = std::array<abi::ReferenceThread*, abi::kSimdWidth>;

// The live lanes that are furthest behind in the program.
std::span<abi::ReferenceThread*> earliestLanes(std::span<Fibre> simdGroup, Lanes& lanes) {
  const auto positionOf = [](const abi::ReferenceThread& thread) {
    return std::span(thread.position, thread.positionLength);
  };
  size_t count = 0;
  for (Fibre& fibre : simdGroup) {
    if (!fibre.isLive) continue;
    if (count != 0 &&
        std::ranges::lexicographical_compare(positionOf(fibre), positionOf(*lanes[0]))) {
      count = 0;
    }
    if (count == 0 || std::ranges::equal(positionOf(fibre), positionOf(*lanes[0]))) {
      lanes[count++] = &fibre;
    }
  }
  return std::span(lanes).first(count);
}

enum class Progress { Polling, AtBarrier, Finished };

// Lets the SIMD-group through the barrier that it is at, if `isReleased`, and runs it up to its
// next one, or until it has polled for a while.
Progress runToBarrier(std::span<Fibre> simdGroup, bool isReleased) {
  Lanes storage{};
  for (;; isReleased = false) {
    const auto lanes = earliestLanes(simdGroup, storage);
    if (lanes.empty()) return Progress::Finished;
    const abi::Collective collective = lanes[0]->collective;
    if (collective == abi::Collective::Barrier && !isReleased) return Progress::AtBarrier;
    performCollective(lanes);
    for (abi::ReferenceThread* lane : lanes) resume(*static_cast<Fibre*>(lane));
    if (collective == abi::Collective::Yield) return Progress::Polling;
  }
}

}  // namespace

uint64_t fibreStackBytes(uint64_t frameBytes) {
  constexpr uint64_t kForCallsAndSignals = uint64_t{32} * 1024;
  return alignUp(frameBytes + kForCallsAndSignals, abi::kScratchAlignment);
}

Fibres::Fibres() = default;
Fibres::~Fibres() = default;

void Fibres::reserve(size_t threads) { fibres_.resize(std::max(fibres_.size(), threads)); }

void Fibres::run(const ReferenceJob& job, std::byte* stacks, uint64_t stackBytes) {
  ucontext_t scheduler;
  const auto fibres = std::span(fibres_).first(abi::volume(job.groups->size));
  for (uint32_t group = 0; group < job.groups->count; ++group) {
    for (uint32_t index = 0; index < fibres.size(); ++index) {
      Fibre& fibre = fibres[index];
      fibre.suspend = suspend;
      fibre.lane = index % abi::kSimdWidth;
      fibre.job = &job;
      fibre.groupX = job.groups->first[0] + group;
      fibre.simdGroup = index / abi::kSimdWidth;
      fibre.scheduler = &scheduler;
      start(fibre, stacks + index * stackBytes, stackBytes);
    }

    for (auto least = Progress::Polling; least != Progress::Finished;) {
      const bool isReleased = std::exchange(least, Progress::Finished) == Progress::AtBarrier;
      for (size_t first = 0; first < fibres.size(); first += abi::kSimdWidth) {
        const size_t lanes = std::min<size_t>(abi::kSimdWidth, fibres.size() - first);
        least = std::min(least, runToBarrier(fibres.subspan(first, lanes), isReleased));
      }
      if (least == Progress::Polling) job.groups->wait(job.groups->waitContext);
    }
  }
}

}  // namespace ingot::cpu
