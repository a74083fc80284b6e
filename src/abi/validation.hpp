// What a kernel with shader validation is told about its memory, and how it reports.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "abi/host_entry.hpp"
#include "abi/source_map.hpp"

namespace ingot::abi {

// A place in a kernel at which something is checked or observed.
struct Site {
  enum class Kind {
    Access,
    Texel,
    Barrier,
    SimdBarrier,
    Exit,
    UndefinedUse,  // Each lane's "address" is the value's origin. See kUnsetOrigin.
    LargeTanh,
    Fence,
    Assertion,
    NonFinite,
    NanFromInfinity,
    Subnormal,
    Counter,  // It only counts the lanes that pass. See CoveragePoint.
    Origin,   // It is never passed, and only names a place.
    // An access was not made. Each lane's "address" is its offset, and its "size" has the target in
    // the upper half.
    Refusal,
  };

  struct Frame {
    std::string file;
    uint32_t line = 0;
    std::string function;
  };

  Kind kind = Kind::Access;
  std::vector<Frame> frames;  // The site's own first, and then those of the inlined calls.

  bool isWrite = false;
  bool isUpdate = false;  // A write that depends on what was there.
  bool isAtomic = false;
  bool isInGroupMemory = false;
  bool isObserved = false;
  uint32_t bytes = 0;  // Zero if the kernel gives them each time.
  uint32_t alignment = 1;

  uint32_t unorderedMemory = 0;  // The mem_flags that a barrier lacks.

  // What a fence does.
  bool acquires = false;
  bool releases = false;
  bool isDeviceWide = false;

  // An assertion's condition, what is done with a subnormal, or the size of a value that is
  // accessed in pieces.
  std::string text;
};

// Where an undefined value comes from. Any other origin is kFirstSiteOrigin plus the index of the
// site that first computed with a variable that was not set.
inline constexpr uint32_t kUnsetOrigin = 0;
inline constexpr uint32_t kInactiveLaneOrigin = 1;
inline constexpr uint32_t kFirstSiteOrigin = 2;

// Something in the source that runs as often as a site of the kind Counter is passed.
struct CoveragePoint {
  enum class Kind { Function, Line, Branch };

  Kind kind = Kind::Line;
  uint32_t site = 0;
  SourceLine place;
  std::string function;
  uint32_t column = 0;  // With the next, it tells apart the branches of one line.
  uint32_t way = 0;
};

// As MSL's mem_flags.
inline constexpr uint32_t kDeviceMemoryFlag = 1;
inline constexpr uint32_t kGroupMemoryFlag = 2;
inline constexpr uint32_t kTextureMemoryFlag = 4;

struct CheckedVariable {
  std::string description;
  uint64_t size = 0;
};

struct Checks {
  std::vector<Site> sites;
  std::vector<CheckedVariable> variables;
  bool hasFences = false;
  std::vector<CoveragePoint> coverage;

  bool isEmpty() const { return sites.empty(); }
};

// A kernel numbers what its pointers point into: by slot, by place in Checks::variables, or by
// place among the Allocations.
inline constexpr uint32_t kFirstGroupMemoryTarget = 32;
inline constexpr uint32_t kFirstVariableTarget = 64;
inline constexpr uint32_t kFirstAllocationTarget = 1 << 28;

// One of a list that is sorted by address, and starts with an empty one at 0.
struct Allocation {
  uint64_t address;
  uint64_t readable;  // Its size, or 0 if it is not resident.
  uint64_t writable;
};

// The first to count itself gives the details. For a texel, `target` is the image and above it the
// level, `offset` the texture, and `bytes` x and above it y.
struct BadAccess {
  uint32_t count;
  uint32_t target;
  int64_t offset;
  uint64_t bytes;
  Size3 thread;
  Size3 group;
};

// The accesses that each lane makes at one site, at fixed distances from its address.
struct Footprint {
  struct [[gnu::packed]] Run {
    int32_t lane;
    int32_t offset;  // From that lane's address.
    uint64_t bytes;  // A bit for each of the 64 from there on.
  };

  uint32_t site;
  uint32_t slot;  // That of the buffer if it is always the same one, and else kBufferSlots.
  uint32_t
      laneBytes;  // Unless it is zero, each lane touches just so many from its first offset on.
  uint32_t offsetCount;
  uint32_t runCount;

  // They are constants. A footprint that lists none has the one offset zero, and no runs.
  std::span<const int32_t> offsets() const {
    static constexpr std::array<int32_t, 1> kZero{};
    if (offsetCount == 0) return kZero;
    return {reinterpret_cast<const int32_t*>(this + 1), offsetCount};
  }
  // If there are any, they cover just what all 32 lanes touch.
  std::span<const Run> runs() const {
    return {reinterpret_cast<const Run*>(offsets().data() + offsetCount), runCount};
  }
};

inline constexpr uint32_t kMaxVettedBytes = 128;

// How observed code tells one CPU thread's checks what it does.
struct Observer {
  // Some lanes are about to pass a site. The arrays have an element for each lane. With `sizes`,
  // nothing has tested the addresses' alignment, and a size that is a multiple of Site::bytes
  // stands for that many accesses side by side, which a loop is about to make.
  void (*observe)(Observer* self, const GroupRun* run, uint32_t groupX, uint32_t simdGroup,
                  const Footprint* footprint, uint32_t lanes, const uint64_t* addresses,
                  const uint64_t* sizes);

  uint32_t ignoredSlots = 0;  // A bit for each buffer whose reads it need not be told of.
  // Code in which threadgroups share a vector sets this before each vector's first observation, and
  // the observer clears it. Such code never writes a byte for two threadgroups at once.
  bool beginsPack = false;
};

// How vector code for the CPU has the host look at an access.
struct Checker {
  // One thread is about to make an access that may be bad. Observes or reports it, and returns the
  // address to use: its own, or that of some zeros. Where groups are packed, `thread` counts on
  // through those after `groupX`.
  uint64_t (*vet)(Checker* self, const GroupRun* run, uint32_t groupX, uint32_t thread,
                  uint32_t site, uint32_t target, uint64_t address, uint64_t start, uint64_t limit);
};

// A BadAccess for each of Checks::sites follows it.
struct Validation {
  struct Slot {
    uint64_t offset;  // Of the binding, in its buffer.
    uint64_t size;
  };

  std::array<Slot, kFirstVariableTarget> slots;
  uint64_t allocations;
  uint64_t allocationCount;
  Checker* checker;
};

}  // namespace ingot::abi
