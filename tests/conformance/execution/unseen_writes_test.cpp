// Ways to change a buffer's memory that involve no store by this process to that address.
#include <dlfcn.h>
#include <linux/io_uring.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <thread>

#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

// Large enough for huge pages, and for Ingot to think it worth looking for pins.
constexpr size_t kLarge = 4 << 20;

std::array<MTL::Buffer*, 2> ownAndNoCopy(size_t size) {
  return {zeros(size), Pages(size).wrap(0, size)};
}

// Lets the device conclude, if it is going to, that the buffer is not changing.
void settle(MTL::Buffer* buffer, uint8_t value) {
  for (int round = 0; round < 6; ++round) ASSERT_TRUE(holdsOnly(seenByDevice(buffer), value));
}

// Calls the driver as a program's own CUDA code would.
template <class... Arguments>
int callCuda(const char* name, Arguments... arguments) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...);
}

class ProgramsOwnCuda {
 public:
  ProgramsOwnCuda() {
    void* context = nullptr;
    EXPECT_EQ(callCuda("cuDevicePrimaryCtxRetain", &context, int(device()->locationNumber())), 0);
    EXPECT_EQ(callCuda("cuCtxPushCurrent_v2", context), 0);
    EXPECT_EQ(callCuda("cuStreamCreateWithPriority", &stream_, 1U, 0), 0);
    EXPECT_EQ(callCuda("cuMemAlloc_v2", &memory_, kLarge), 0);
  }
  ProgramsOwnCuda(const ProgramsOwnCuda&) = delete;
  ProgramsOwnCuda& operator=(const ProgramsOwnCuda&) = delete;
  ~ProgramsOwnCuda() {
    void* context = nullptr;
    callCuda("cuMemFree_v2", memory_);
    callCuda("cuStreamDestroy_v2", stream_);
    callCuda("cuCtxPopCurrent_v2", &context);
  }

  void copyInto(std::span<uint8_t> bytes, uint8_t value) const {
    EXPECT_EQ(callCuda("cuMemsetD8Async", memory_, value, bytes.size(), stream_), 0);
    EXPECT_EQ(callCuda("cuMemcpyDtoHAsync_v2", bytes.data(), memory_, bytes.size(), stream_), 0);
    EXPECT_EQ(callCuda("cuStreamSynchronize", stream_), 0);
  }

 private:
  void* stream_ = nullptr;
  void* memory_ = nullptr;
};

TEST(UnseenWrites, ACopyByCuda) {
  if (!isGpu()) GTEST_SKIP() << "the device is not an NVIDIA GPU";
  const ProgramsOwnCuda cuda;
  for (MTL::Buffer* buffer : ownAndNoCopy(kLarge)) {
    const std::span bytes = bytesOf(buffer);
    settle(buffer, 0);
    cuda.copyInto(bytes, 9);
    settle(buffer, 9);
    if (callCuda("cuMemHostRegister_v2", bytes.data(), bytes.size(), 0U) != 0) continue;
    // The stand-in's pin, unlike the driver's, does not count as a write.
    std::ranges::fill(bytes, 1);
    settle(buffer, 1);
    cuda.copyInto(bytes, 7);
    settle(buffer, 7);
    cuda.copyInto(bytes, 5);
    EXPECT_EQ(callCuda("cuMemHostUnregister", bytes.data()), 0);
    settle(buffer, 5);
  }
}

// A ring with one registered buffer, which the kernel pins until the ring is closed.
class Ring {
 public:
  explicit Ring(std::span<uint8_t> bytes) : bytes_(bytes) {
    const iovec whole{bytes.data(), bytes.size()};
    isOpen = syscall(SYS_io_uring_register, ring_, IORING_REGISTER_BUFFERS, &whole, 1) == 0;
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() {
    syscall(SYS_io_uring_register, ring_, IORING_UNREGISTER_BUFFERS, nullptr, 0);
    close(ring_);
  }

  void fill(uint8_t value) {
    const int file = memfd_create("source", 0);
    const std::vector<uint8_t> source(bytes_.size(), value);
    ASSERT_EQ(write(file, source.data(), source.size()), std::ssize(source));
    const auto map = [&](off_t offset) {
      return mmap(nullptr, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, ring_, offset);
    };
    auto* words = static_cast<uint32_t*>(map(IORING_OFF_SQ_RING));
    auto* entry = static_cast<io_uring_sqe*>(map(IORING_OFF_SQES));
    *entry = {.opcode = IORING_OP_READ_FIXED, .fd = file};
    entry->addr = reinterpret_cast<uint64_t>(bytes_.data());
    entry->len = bytes_.size();
    ++words[parameters_.sq_off.tail / sizeof *words];
    ASSERT_EQ(syscall(SYS_io_uring_enter, ring_, 1, ++reads_, IORING_ENTER_GETEVENTS, nullptr, 0),
              1);
    for (void* pages : std::array<void*, 2>{words, entry}) munmap(pages, getpagesize());
    close(file);
    ASSERT_TRUE(holdsOnly(bytes_, value));
  }

  bool isOpen;

 private:
  std::span<uint8_t> bytes_;
  io_uring_params parameters_{};
  const int ring_ = syscall(SYS_io_uring_setup, 1, &parameters_);
  unsigned reads_ = 0;
};

TEST(UnseenWrites, AReadByIoUring) {
  for (const size_t size : {kPage, kLarge}) {
    for (MTL::Buffer* buffer : ownAndNoCopy(size)) {
      {
        Ring ring(bytesOf(buffer));
        if (!ring.isOpen) GTEST_SKIP() << "io_uring is not allowed here";
        settle(buffer, 0);
        ring.fill(9);
        settle(buffer, 9);
        ring.fill(7);
      }
      settle(buffer, 7);
    }
  }
}

// Linux refuses this for locked pages.
void discard(std::span<uint8_t> bytes) {
  ASSERT_TRUE(madvise(bytes.data(), bytes.size(), MADV_DONTNEED) == 0 || errno == EINVAL);
}

// A read maps a shared page as writable, so the write that follows takes no fault of its own.
TEST(UnseenWrites, AWriteBetweenAReadAndADiscard) {
  MTL::Buffer* buffer = zeros(kLarge);
  const std::span bytes = bytesOf(buffer);
  std::ranges::fill(bytes, 1);
  settle(buffer, 1);
  ASSERT_TRUE(holdsOnly(bytes, 1));
  std::ranges::fill(bytes, 2);
  discard(bytes);
  const std::vector<uint8_t> seen = seenByDevice(buffer);
  EXPECT_TRUE(holdsOnly(seen, bytes[0]));
}

TEST(UnseenWrites, DiscardingOrReplacingPages) {
  for (MTL::Buffer* buffer : ownAndNoCopy(kLarge)) {
    const std::span bytes = bytesOf(buffer);
    std::ranges::fill(bytes, 1);
    settle(buffer, 1);
    discard(bytes);
    // Private pages become zeros, and shared ones keep their contents.
    const std::vector<uint8_t> seen = seenByDevice(buffer);
    const uint8_t left = bytes[0];
    EXPECT_TRUE(holdsOnly(seen, left));
    ASSERT_TRUE(finish(add(buffer, {.amount = 5})));
    EXPECT_TRUE(holdsOnly(bytes, left + 5));
  }
  Pages pages(kPage);
  MTL::Buffer* buffer = pages.wrap(0, kPage);
  ASSERT_TRUE(finish(add(buffer, {})));
  settle(buffer, 1);
  ASSERT_NE(mmap(pages.bytes.data(), kPage, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
            MAP_FAILED);
  ASSERT_TRUE(finish(add(buffer, {.amount = 5})));
  EXPECT_TRUE(holdsOnly(pages.bytes, 5));
}

TEST(UnseenWrites, AnotherProcessChangingAMappedFile) {
  const std::array<DiskFile, 2> files{DiskFile(kPage), DiskFile(kPage)};
  const int inMemory = memfd_create("mapped", 0);
  ASSERT_EQ(ftruncate(inMemory, kPage), 0);
  struct Case {
    int file;
    uint8_t* writer;  // Null if it is written with a system call.
    std::array<MTL::Buffer*, 2> readers;
  };
  std::vector<Case> cases;
  for (const int file : {files[0].descriptor, files[1].descriptor, inMemory}) {
    uint8_t* writer =
        cases.empty() ? nullptr : Pages(kPage, PROT_WRITE, MAP_SHARED, file).bytes.data();
    // Its pages are dirty from here on, unless something cleans them.
    if (writer != nullptr) std::fill_n(writer, kPage, 0);
    cases.push_back({file,
                     writer,
                     {Pages(kPage, PROT_READ, MAP_SHARED, file).wrap(0, kPage),
                      Pages(kPage, PROT_READ, MAP_PRIVATE, file).wrap(0, kPage)}});
  }
  for (const uint8_t value : {1, 2}) {
    // The first change is to files that have been quiet for long enough to be trusted.
    if (value == 1 && isGpu()) std::this_thread::sleep_for(std::chrono::milliseconds(2100));
    for (const auto& [file, writer, readers] : cases) {
      for (MTL::Buffer* reader : readers) settle(reader, value - 1);
      const std::vector<uint8_t> bytes(kPage, value);
      if (writer != nullptr) {
        std::ranges::copy(bytes, writer);
      } else if (const pid_t child = fork(); child == 0) {
        _exit(pwrite(file, bytes.data(), kPage, 0) == kPage ? 0 : 1);
      } else {
        waitpid(child, nullptr, 0);
      }
      for (MTL::Buffer* reader : readers) settle(reader, value);
    }
  }
  close(inMemory);
}

// Writes through the first, and reads through the second, with nothing in between but the device.
void expectAliasing(MTL::Buffer* written, MTL::Buffer* read) {
  MTL::CommandQueue* other = device()->newCommandQueue()->autorelease();
  MTL::Event* event = device()->newEvent()->autorelease();
  MTL::Buffer* copy = zeros(kPage);
  uint8_t expected = bytesOf(read)[0];
  for (MTL::CommandQueue* readers : {static_cast<MTL::CommandQueue*>(nullptr), queue(), other}) {
    MTL::CommandBuffer* first = add(written, {.delay = kLongDelay});
    MTL::CommandBuffer* second = readers != nullptr ? readers->commandBuffer() : first;
    if (readers == other) {
      first->encodeSignalEvent(event, 1);
      second->encodeWait(event, 1);
    }
    encodeCopy(second, read, copy);
    if (first != second) first->commit();
    ASSERT_TRUE(finish(second));
    EXPECT_TRUE(holdsOnly(bytesOf(copy), ++expected));
  }
}

TEST(UnseenWrites, AKernelWritingThroughAnotherBuffer) {
  Pages pages(3 * kPage);
  MTL::Buffer* low = pages.wrap(0, 2 * kPage);
  expectAliasing(low, pages.wrap(kPage, 2 * kPage));

  MTL::Buffer* own = zeros(kPage);
  MTL::Buffer* view =
      device()->newBuffer(own->contents(), kPage, MTL::ResourceStorageModeShared, nullptr);
  expectAliasing(own, view);
  expectAliasing(view, own);
  view->release();

  const int file = memfd_create("twice", 0);
  ASSERT_EQ(ftruncate(file, kPage), 0);
  expectAliasing(Pages(kPage, PROT_READ | PROT_WRITE, MAP_SHARED, file).wrap(0, kPage),
                 Pages(kPage, PROT_READ, MAP_SHARED, file).wrap(0, kPage));
  close(file);
}

TEST(UnseenWrites, AWriterThatOnlyDidModifyRangeTellsOf) {
  MTL::Buffer* buffer = zeros(kPage);
  // A second mapping of the pages stands for a device that writes to them.
  void* elsewhere = mremap(buffer->contents(), 0, kPage, MREMAP_MAYMOVE);
  if (elsewhere == MAP_FAILED) GTEST_SKIP() << "this buffer's pages cannot be mapped twice";
  settle(buffer, 0);
  std::fill_n(static_cast<uint8_t*>(elsewhere) + 5000, 3, 9);
  munmap(elsewhere, kPage);
  buffer->didModifyRange({5000, 3});
  EXPECT_TRUE(holds(seenByDevice(buffer), [](size_t i) { return i - 5000 < 3 ? 9 : 0; }));
}

}  // namespace
}  // namespace ingot::test
