#pragma once

#include "runtime/checks/finding_log.hpp"
#include "runtime/checks/shadow_memory.hpp"

namespace ingot::runtime {

// Finds accesses that nothing orders, and reads of threadgroup memory that nothing has written.
class RaceDetector {
 public:
  RaceDetector(const RunningGroup& group, FindingLog& log, bool forgivesSameValue)
      : group_(group), log_(log), forgivesSameValue_(forgivesSameValue) {}

  void beginPhase();
  // For a copy or a fill of this phase, before its dispatches.
  void transfer(uint64_t address, uint64_t bytes, bool isWrite);
  // The RunningGroup is already the new one.
  void beginDispatch(const abi::Grid& grid);
  void beginGroup();
  void beginTurn(uint32_t simdGroup, bool beginsInterval);

  // Before the access happens.
  void access(const Observation& seen);

  // Call it before all else at each seen, when the writes of the last one have happened.
  void settle() {
    if (!doubts_.empty()) [[unlikely]]
      settleDoubts();
  }

 private:
  struct KnownSite {
    const Pipeline* pipeline;  // Null for a transfer.
    const abi::Site* site;
  };

  struct Conflict {
    Action access;
    Trace earlier;
    Scope scope;
    bool isWithLatest;
  };

  // Two writes, which are harmless if the second leaves these bytes as they were.
  struct Doubt {
    Conflict conflict;
    uint64_t line;
    ByteSet bytes;
    std::array<std::byte, kLineBytes> before;
  };

  template <bool kIsInGroupMemory>
  void touchAll(const Observation& seen);
  template <bool kIsInGroupMemory>
  void touch(const Observation& seen, uint64_t line, ByteSet bytes);
  template <bool kIsInGroupMemory>
  ByteSet compare(const Observation& seen, const Trace* list, uint64_t line, ByteSet bytes);
  void blame(const Observation& seen, const Trace& earlier, uint64_t line, ByteSet bytes);
  void findUninitialized(const Observation& seen);
  void settleDoubts();
  void note(const Conflict& conflict);
  std::string describeRival(const Conflict& conflict) const;

  const RunningGroup& group_;
  FindingLog& log_;
  const bool forgivesSameValue_;

  // A Trace is as large as its line, so this keeps the shadow of buffers within 11 times their
  // size.
  ShadowMemory deviceShadow_{5};
  ShadowMemory groupShadow_{64};
  ScopeClock clock_;

  static inline const std::array<abi::Site, 2> kTransferSites{{{}, {.isWrite = true}}};
  std::vector<KnownSite> sites_{{nullptr, &kTransferSites[0]}, {nullptr, &kTransferSites[1]}};
  std::unordered_map<const Pipeline*, uint32_t> firstSites_;

  uint32_t firstSite_ = 0;
  abi::Size3 groups_{};
  bool groupsMayBeOrdered_ = false;
  uint64_t actor_ = 0;  // The threadgroup's index, times 32, plus the SIMD-group's.
  bool hasSoughtUninitialized_ = false;
  std::vector<Doubt> doubts_;
};

}  // namespace ingot::runtime
