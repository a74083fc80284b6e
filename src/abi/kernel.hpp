// A specialised kernel and its code, in terms that need neither the compiler nor LLVM.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "abi/launch.hpp"
#include "abi/source_map.hpp"
#include "abi/validation.hpp"
#include "support/result.hpp"

namespace ingot::abi {

enum class Architecture {
  HostVector,     // This machine's CPU, one SIMD-group to a vector.
  HostReference,  // This machine's CPU, one thread to a fibre.
  Ptx,
};

struct Target {
  Architecture architecture = Architecture::HostVector;
  uint32_t computeCapability = 0;  // Ptx: 90 for sm_90.
};

// Besides a recipe and a Variant, all that the code for a Target depends on.
struct CodeGenerator {
  std::string build;      // The compiler's build id.
  std::string processor;  // As LLVM names it.
  std::string features;
};

struct TextureUse {
  uint32_t slot = 0;
  bool isWritten = false;
};

// What the code takes for granted of the address that is bound to a buffer slot.
struct AlignmentNeed {
  uint32_t slot = 0;
  uint32_t alignment = 1;
  uint32_t ofAtomics = 1;  // No other code for the kernel could do with less.
};

// What the kernel touches once its function constants are known and dead code is gone.
struct KernelUsage {
  std::bitset<kBufferSlots> buffers;
  std::bitset<kBufferSlots> writtenBuffers;
  std::bitset<kGroupMemorySlots> groupMemorySlots;
  uint32_t staticGroupMemory = 0;  // Bytes; a multiple of kGroupMemoryAlignment.
  // It loads device pointers or makes them from integers, so it may reach any buffer.
  bool followsPointers = false;
  bool storesThroughPointers = false;
  bool reportsFaults = false;
  std::bitset<kBufferSlots>
      dynamicStrides;  // Stage-in buffers whose stride comes with the binding.
  bool logs = false;
  bool hasResources = false;
  std::vector<TextureUse> textures;
  std::bitset<kSamplerSlots> samplers;
  Checks checks;
  std::vector<AlignmentNeed> alignments;
};

// Facts about a dispatch that code may be specialised on.
struct Variant {
  // If set, every group that runs the code has exactly this size.
  std::optional<Size3> groupSize;
  bool clipped = false;  // That size is an edge group's, and not the grid's groupSize.
  // HostVector, with no size: the lanes of every SIMD-group lie along one row of its threadgroup.
  bool isInRows = false;
  // HostVector, with a size: neighbouring groups may share one vector, if the kernel allows it.
  bool isPacked = false;
  // Ptx, with a size: the code reads the numbers of groups from memory. See ptx_entry.hpp.
  bool isIndirect = false;
  // Ptx, with a size: the code has no part in early starts, which cost each group a little.
  bool isForLongGrids = false;

  uint32_t groupsPerVector() const {
    return isPacked && groupSize ? kSimdWidth / volume(*groupSize) : 1;
  }

  friend auto operator<=>(const Variant&, const Variant&) = default;
};

// A buffer whose sums a worker may put off. See GroupRun::sums.
struct SummedBuffer {
  uint32_t slot = 0;
  bool isFloat = false;
};

struct Image {
  std::string code;  // A relocatable object file, or PTX.
  std::string entry;
  uint64_t scratchBytes = 0;  // Host targets: see host_entry.hpp.
  uint32_t storeGranule = 1;  // Ptx: see ptx_entry.hpp.
  uint32_t stagingBytes = 0;  // Likewise.
  bool polls = false;         // Host targets: it may call GroupRun::wait.
  std::vector<SummedBuffer> summedBuffers;
  SourceMap sourceMap;      // Host targets.
  bool isDebugged = false;  // Host targets: a debugger is told of the code when it is linked.
};

// An image linked into this process. Its code stays mapped while the object lives.
class HostCode {
 public:
  virtual ~HostCode() = default;
  virtual void* entry() const = 0;
};

// What a back end may know of a kernel. Immutable, and safe to use from many threads.
class KernelFacts {
 public:
  virtual ~KernelFacts() = default;

  virtual const std::string& name() const = 0;
  virtual const KernelUsage& usage() const = 0;
  virtual uint32_t maxThreadsPerGroup() const = 0;

  virtual Result<std::unique_ptr<HostCode>> linkIntoHost(const Image& image) const = 0;
};

class Kernel : public KernelFacts {
 public:
  virtual Result<Image> generate(const Variant& variant) const = 0;
};

}  // namespace ingot::abi
