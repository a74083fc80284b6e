#pragma once

#include "runtime/checks/races/conflicts.hpp"
#include "runtime/checks/races/group_lines.hpp"
#include "runtime/checks/races/pack_detector.hpp"

namespace ingot::runtime {

// Finds accesses that nothing orders, and reads of threadgroup memory that nothing has written.
//
// Each CPU thread has one. It keeps to itself what its threadgroup does, and marks the dispatch's
// shadow only with bytes that are new to that threadgroup.
class RaceDetector {
 public:
  RaceDetector(FindingLog& log, Conflicts& conflicts) : log_(log), conflicts_(conflicts) {}

  // Unless `findsInnerRaces`, it leaves those within the dispatch to another detector.
  void beginDispatch(CommandShadow& shadow, std::span<const abi::Site> sites, uint32_t firstSite,
                     bool findsInnerRaces);
  void beginGroup(uint64_t index, uint32_t simdGroups);
  // The same for threadgroups that share a vector, from this one on.
  void beginPack(uint64_t index, uint32_t threadsPerGroup);
  void beginTurn(uint32_t simdGroup, bool beginsInterval);
  void endDispatch() { lines_.shrink(); }

  // Before the access happens.
  void access(const Observation& seen);
  // The same for a buffer that no command writes meanwhile. Returns the number of lines.
  uint32_t readUnwritten(const Observation& seen);

 private:
  struct RecentPage {
    uint64_t number = 0;
    uint64_t dispatch = 0;
    const CommandShadow::Page* page = nullptr;
  };

  template <bool kIsInGroupMemory, AccessKind kKind>
  void touchAll(const Observation& seen);
  template <bool kIsInGroupMemory, AccessKind kKind>
  void touch(const Observation& seen, uint64_t address, ByteSet bytes);
  template <AccessKind kKind>
  void publish(const Observation& seen, uint64_t address, ByteSet bytes, BytesByKind& own);

  const CommandShadow::Page& pageAt(uint64_t address);
  bool isOldNews(const Observation& seen, uint64_t address, ByteSet bytes, AccessKind kind);
  void blameSimdGroups(const Observation& seen, const GroupLines::Line& line, uint64_t address,
                       ByteSet bytes);
  void blameGroups(const Observation& seen, const Trace* traces, uint64_t address, ByteSet bytes);
  void blameEarlierWork(const Observation& seen, const CommandShadow::Page& page, uint64_t address,
                        ByteSet bytes);
  void findUninitialized(const Observation& seen);

  FindingLog& log_;
  Conflicts& conflicts_;
  GroupLines lines_;
  PackDetector pack_{conflicts_};
  std::array<RecentPage, 4096> recentPages_;
  uint64_t dispatch_ = 0;  // It counts them.

  CommandShadow* shadow_ = nullptr;
  TracePool* pool_ = nullptr;
  std::span<const abi::Site> sites_;
  uint32_t firstSite_ = 0;
  bool findsInnerRaces_ = true;

  bool hasRivalsInGroup_ = false;
  bool isPack_ = false;
  uint64_t group_ = 0;
  uint32_t actor_ = 0;  // As a Trace's.
  bool hasSoughtUninitialized_ = false;
};

}  // namespace ingot::runtime
