#pragma once

#include "runtime/checks/races/conflicts.hpp"

namespace ingot::runtime {

// Finds the races between threadgroups that share a vector. To RaceDetector such a pack is one
// SIMD-group, and it asks here about the bytes of device memory that a pack touches twice.
class PackDetector {
 public:
  explicit PackDetector(Conflicts& conflicts) : conflicts_(conflicts) {}

  void beginPack(uint64_t firstGroup, uint32_t threadsPerGroup, uint32_t firstSite);

  // Compares the access with the ones that have been added.
  void blame(const Observation& seen, uint64_t line, ByteSet bytes);
  void add(const Observation& seen);

 private:
  // An observation's arrays last only as long as its call.
  struct Kept {
    explicit Kept(const Observation& seen);
    Observation seen() const;

    Observation original;  // Its offsets are constants.
    std::array<uint64_t, abi::kSimdWidth> addresses;
    std::array<uint64_t, abi::kSimdWidth> sizes;
  };

  Conflicts& conflicts_;
  uint64_t firstGroup_ = 0;
  uint32_t threadsPerGroup_ = 1;
  uint32_t firstSite_ = 0;
  std::vector<Kept> accesses_;
};

}  // namespace ingot::runtime
