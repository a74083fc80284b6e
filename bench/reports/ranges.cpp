#include <array>
#include <ingot/nvtx.hpp>
#include <thread>

#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "support/clock.hpp"
#include "trace/session/layout.hpp"

namespace ingot::bench {
namespace {

constexpr int kBursts = 201;
constexpr int kBurstRanges = 10'000;
constexpr int kSustainedRanges = 5'000'000;

template <class Range>
double nanosecondsEach(int count, Range range) {
  const uint64_t start = hostNanoseconds();
  for (int i = 0; i < count; ++i) {
    range();
    asm volatile("" ::: "memory");
  }
  return static_cast<double>(hostNanoseconds() - start) / count;
}

// The least that any recorder does.
class BareRing {
 public:
  void store(const char* name) { entries_[next_++ % kSize] = {trace::readTicks(true), name}; }

 private:
  static constexpr size_t kSize = 1 << 16;
  std::vector<std::pair<uint64_t, const char*>> entries_{kSize};
  size_t next_ = 0;
};

Status runTraced() {
  const Scratch file("ranges.pftrace");
  INGOT_LET(traced, runProcess({sibling("ingot"), "trace", "-o", file.path, "--", sibling("bench"),
                                "ranges"}));
  fmt::print("{}", traced.output);
  return {};
}

}  // namespace

Status reportRanges() {
  const auto range = [] { const nvtx::ScopedRange scoped("a range"); };
  if (!nvtx::isToolAttached()) {
    fmt::print("\n{:<44}{:>8}{:>10}\n", "an NVTX range", "ns", "ratio");
    fmt::print("{:<44}{:>8.2f}\n", "with no tool", nanosecondsEach(100'000'000, range));
    return runTraced();
  }

  BareRing ring;
  std::vector<double> bare;
  std::vector<double> recorded;
  for (int burst = 0; burst < kBursts; ++burst) {
    bare.push_back(nanosecondsEach(kBurstRanges, [&] {
      ring.store("a range");
      ring.store(nullptr);
    }));
    recorded.push_back(nanosecondsEach(kBurstRanges, range));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  const auto print = [&](std::string_view what, double nanoseconds) {
    fmt::print("{:<44}{:>8.2f}{:>10.2f}\n", what, nanoseconds, nanoseconds / median(bare));
  };
  print("two rdtsc and ring stores", median(bare));
  print(fmt::format("recorded, in bursts of {}", kBurstRanges), median(recorded));
  print(fmt::format("recorded, {} with no pause", kSustainedRanges),
        nanosecondsEach(kSustainedRanges, range));
  return {};
}

}  // namespace ingot::bench
