// Kernels and helpers for the tests of queues and memory. The stand-in driver has a C++ twin of
// each kernel, so that tests which use no others run on it too.
#pragma once

#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <map>

#include "harness.hpp"

namespace ingot::test {

// A whole number of pages, on any kernel.
#ifdef __aarch64__
inline constexpr size_t kPage = 65536;
#else
inline constexpr size_t kPage = 16384;
#endif

inline constexpr std::string_view kPortableKernels = R"(
  // The first thread takes this many rounds. The result is false, but no compiler can know.
  bool dawdle(uint thread_index, uint rounds) {
    uint noise = thread_index;
    for (uint j = 0; j < (thread_index == 0 ? rounds : 0); ++j) noise = noise * noise + j;
    return rounds != 0 && thread_index == 0 && noise == 0x12345;
  }

  struct Stripe { uint first, stride, amount, delay; };
  kernel void add(device uchar* bytes, constant Stripe& s, uint i [[thread_position_in_grid]]) {
    bytes[s.first + i * s.stride] += s.amount + dawdle(i, s.delay);
  }

  kernel void increment(device uint* v, uint i [[thread_position_in_grid]]) { v[i] += 1; }

  struct Pointers { device const uchar* from; device uchar* to; };
  kernel void copy(constant Pointers& p, uint i [[thread_position_in_grid]]) { p.to[i] = p.from[i]; }

  template <class T>
  kernel void number_even(device T* values, uint i [[thread_position_in_grid]]) {
    values[2 * i] = i + dawdle(i, 2000000);
  }
  template [[host_name("number_even_ushorts")]] kernel void number_even(device ushort*, uint);
  template [[host_name("number_even_uints")]] kernel void number_even(device uint*, uint);

  template <class T>
  kernel void stir(device T* to, device const T* from, constant uint& salt,
                   uint i [[thread_position_in_grid]]) {
    to[i] = to[i] * 3 + from[i] + salt;
  }
  template [[host_name("mix_bytes")]] kernel decltype(stir<uchar>) stir<uchar>;
  template [[host_name("mix_words")]] kernel decltype(stir<uint>) stir<uint>;

  kernel void trap_if(constant uint& traps) { if (traps != 0) __builtin_trap(); }
)";

// The first call for a name must not overlap any other call.
inline MTL::ComputePipelineState* portablePipeline(const std::string& name) {
  static auto& pipelines = *new std::map<std::string, MTL::ComputePipelineState*>;
  if (!pipelines.contains(name)) pipelines[name] = makePipeline(kPortableKernels, name)->retain();
  return pipelines.at(name);
}

struct Stripe {
  uint32_t first = 0;
  uint32_t stride = 1;
  uint32_t amount = 1;
  uint32_t delay = 0;  // Rounds of a loop that keeps the kernel running.
};

inline constexpr uint32_t kLongDelay = 2'000'000;

// Encodes a pass that adds to every `stride`th byte, and then whatever `more` does.
inline void encodeAdd(MTL::CommandBuffer* commands, MTL::Buffer* buffer, const Stripe& stripe,
                      const std::function<void(MTL::ComputeCommandEncoder*)>& more = {}) {
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(portablePipeline("add"));
  encoder->setBuffer(buffer, 0, 0);
  encoder->setBytes(&stripe, sizeof stripe, 1);
  const size_t count = (buffer->length() - stripe.first + stripe.stride - 1) / stripe.stride;
  encoder->dispatchThreads({count, 1, 1}, {256, 1, 1});
  if (more) more(encoder);
  encoder->endEncoding();
}

// A command buffer with that one pass. It is not committed yet.
inline MTL::CommandBuffer* add(MTL::Buffer* buffer, const Stripe& stripe,
                               MTL::CommandQueue* on = queue()) {
  MTL::CommandBuffer* commands = on->commandBuffer();
  encodeAdd(commands, buffer, stripe);
  return commands;
}

inline void encodeCopy(MTL::CommandBuffer* commands, MTL::Buffer* from, MTL::Buffer* to,
                       const std::function<void(MTL::BlitCommandEncoder*)>& first = {}) {
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
  if (first) first(encoder);
  encoder->copyFromBuffer(from, 0, to, 0, std::min(from->length(), to->length()));
  encoder->endEncoding();
}

inline MTL::Buffer* zeros(size_t size) {
  return device()->newBuffer(size, MTL::ResourceStorageModeShared)->autorelease();
}

// Zeroed buffers of that size, which lie one after another in a heap.
inline std::vector<MTL::Buffer*> buffersOfOneHeap(size_t count, size_t size) {
  const size_t stride = device()->heapBufferSizeAndAlign(size, MTL::ResourceStorageModeShared).size;
  auto* descriptor = MTL::HeapDescriptor::alloc()->init()->autorelease();
  descriptor->setStorageMode(MTL::StorageModeShared);
  descriptor->setSize(count * stride);
  MTL::Heap* heap = device()->newHeap(descriptor)->autorelease();
  std::vector<MTL::Buffer*> buffers(count);
  for (MTL::Buffer*& buffer : buffers)
    buffer = heap->newBuffer(size, MTL::ResourceStorageModeShared)->autorelease();
  return buffers;
}

inline std::span<uint8_t> bytesOf(MTL::Buffer* buffer) {
  return {static_cast<uint8_t*>(buffer->contents()), buffer->length()};
}

// What a command buffer finds in the buffer.
inline std::vector<uint8_t> seenByDevice(MTL::Buffer* buffer) {
  MTL::Buffer* copy = zeros(buffer->length());
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  encodeCopy(commands, buffer, copy);
  EXPECT_TRUE(finish(commands));
  return read<uint8_t>(copy);
}

template <class Function>
testing::AssertionResult holds(std::span<const uint8_t> bytes, Function expectedAt) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (const auto expected = static_cast<uint8_t>(expectedAt(i)); bytes[i] != expected) {
      return testing::AssertionFailure()
             << "byte " << i << " is " << +bytes[i] << ", not " << +expected;
    }
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult holdsOnly(std::span<const uint8_t> bytes, uint8_t value) {
  return holds(bytes, [&](size_t) { return value; });
}

class Pages {
 public:
  Pages(size_t size, int protection, int flags, int file = -1)
      : bytes(static_cast<uint8_t*>(mmap(nullptr, size, protection, flags, file, 0)), size) {}
  explicit Pages(size_t size) : Pages(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS) {}

  // The first buffer that is made unmaps the pages when it goes.
  MTL::Buffer* wrap(size_t offset, size_t size) {
    const auto unmap = [all = std::exchange(unowned_, false) ? bytes : std::span<uint8_t>()](
                           void*, NS::UInteger) { munmap(all.data(), all.size()); };
    return device()
        ->newBuffer(&bytes[offset], size, MTL::ResourceStorageModeShared, unmap)
        ->autorelease();
  }

  std::span<uint8_t> bytes;

 private:
  bool unowned_ = true;
};

// A file of zeros in the current folder, which unlike /tmp is seldom in memory.
class DiskFile {
  std::string path_ = "ingot-test-XXXXXX";

 public:
  explicit DiskFile(size_t size) { EXPECT_EQ(ftruncate(descriptor, size), 0); }
  DiskFile(const DiskFile&) = delete;
  DiskFile& operator=(const DiskFile&) = delete;
  ~DiskFile() {
    close(descriptor);
    unlink(path_.c_str());
  }

  bool isOnDisk() const {
    struct statfs system{};
    return fstatfs(descriptor, &system) == 0 && system.f_type != TMPFS_MAGIC;
  }

  const int descriptor = mkstemp(path_.data());
};

inline bool isGpu() { return device()->location() == MTL::DeviceLocationSlot; }

}  // namespace ingot::test
