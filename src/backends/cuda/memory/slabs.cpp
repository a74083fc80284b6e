#include "backends/cuda/memory/slabs.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "backends/cuda/waiting.hpp"

namespace ingot::cuda {

namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

// A file of its own makes a slab quick to watch, but a process may have few descriptors.
constexpr uint64_t kLeastBytesForOwnFile = 16 << 20;
constexpr size_t kMostOwnFiles = 128;

int makeFile() { return memfd_create("ingot-shared-buffers", MFD_CLOEXEC); }

class DeviceSlabs final : public SlabSource {
 public:
  explicit DeviceSlabs(const Context& context) : context_(context) {}

  Result<uint64_t> acquire(uint64_t size) override {
    CUdeviceptr address = 0;
    INGOT_TRY(check(driver().cuMemAlloc(&address, size), fmt::format("allocate {} bytes", size)));
    return address;
  }

  void release(uint64_t address, uint64_t /*size*/) override {
    const ContextScope scope(context_);
    driver().cuMemFree(address);
  }

 private:
  const Context& context_;
};

// Growing a file past the limit would raise SIGXFSZ.
bool grow(int file, uint64_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur &&
         ftruncate(file, static_cast<off_t>(size)) == 0;
}

void freePages(int file, uint64_t offset, uint64_t size) {
  fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size);
}

}  // namespace

std::unique_ptr<SlabSource> deviceSlabs(const Context& context) {
  return std::make_unique<DeviceSlabs>(context);
}

std::unique_ptr<Pool> makeReapedPool(const Context& context, std::unique_ptr<SlabSource> source,
                                     Pool::Options options) {
  options.onSurplus = [&context](Pool& pool) { context.reaper().defer([&pool] { pool.trim(); }); };
  return std::make_unique<Pool>(std::move(source), std::move(options));
}

HostSlabs::HostSlabs(const Context& context, CUstream user)
    : context_(context), user_(user), commonFile_(makeFile()) {}

HostSlabs::~HostSlabs() { close(commonFile_); }

// Pages that cannot be pinned still serve, through copies.
Result<uint64_t> HostSlabs::acquire(uint64_t size) {
  const Lock lock(mutex_);
  std::optional<uint64_t> address = mapTwice(size);
  if (!address) {
    void* pages = mmap(nullptr, size, kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
      return fail(ErrorKind::OutOfMemory, "the host cannot allocate {} bytes", size);
    address = reinterpret_cast<uint64_t>(pages);
    slabs_[*address] = {.size = size, .view = {static_cast<std::byte*>(pages), 0}};
  }
  Slab& slab = slabs_[*address];
  slab.watch = std::make_unique<SlabWatch>(
      std::span(reinterpret_cast<std::byte*>(*address), size),
      slab.file >= 0 ? SlabWatch::Sharing::MappedTwice : SlabWatch::Sharing::Private,
      slab.file != commonFile_ ? slab.file : -1);
  return *address;
}

std::optional<uint64_t> HostSlabs::mapTwice(uint64_t size) {
  const int file = size >= kLeastBytesForOwnFile && ownFiles_ < kMostOwnFiles ? makeFile() : -1;
  if (file < 0) {
    const auto address = mapTwice(commonFile_, commonFileSize_, size);
    if (address) commonFileSize_ += size;
    return address;
  }
  const auto address = mapTwice(file, 0, size);
  if (address) {
    ++ownFiles_;
  } else {
    close(file);
  }
  return address;
}

std::optional<uint64_t> HostSlabs::mapTwice(int file, uint64_t offset, uint64_t size) {
  if (!grow(file, offset + size)) return std::nullopt;
  void* visible = mmap(nullptr, size, kReadWrite, MAP_SHARED, file, offset);
  void* hidden = mmap(nullptr, size, kReadWrite, MAP_SHARED | MAP_POPULATE, file, offset);
  if (visible != MAP_FAILED && hidden != MAP_FAILED &&
      driver().cuMemHostRegister(hidden, size, kHostRegisterDeviceMap) == CUresult::Success) {
    madvise(hidden, size, MADV_DONTFORK);
    CUdeviceptr device = 0;
    driver().cuMemHostGetDevicePointer(&device, hidden, 0);
    const auto address = reinterpret_cast<uint64_t>(visible);
    slabs_[address] = {size, file, offset, {static_cast<std::byte*>(hidden), device}};
    return address;
  }
  for (void* pages : {visible, hidden}) {
    if (pages != MAP_FAILED) munmap(pages, size);
  }
  freePages(file, offset, size);
  return std::nullopt;
}

void HostSlabs::release(uint64_t address, uint64_t size) {
  Lock lock(mutex_);
  Slab slab = std::move(slabs_.extract(address).mapped());
  const bool hasOwnFile = slab.file >= 0 && slab.file != commonFile_;
  if (hasOwnFile) --ownFiles_;
  lock.unlock();
  slab.watch = nullptr;
  munmap(reinterpret_cast<void*>(address), size);
  if (slab.file < 0) return;
  const ContextScope scope(context_);
  awaitStream(user_);
  driver().cuMemHostUnregister(slab.view.host);
  munmap(slab.view.host, size);
  freePages(slab.file, slab.fileOffset, size);
  if (hasOwnFile) close(slab.file);
}

HostSlabs::PinnedView HostSlabs::pinnedViewOf(uint64_t address) {
  const Lock lock(mutex_);
  const auto& [start, slab] = *std::prev(slabs_.upper_bound(address));
  const uint64_t offset = address - start;
  return {slab.view.host + offset, slab.view.device != 0 ? slab.view.device + offset : 0};
}

SlabWatch& HostSlabs::watchOf(uint64_t address) {
  const Lock lock(mutex_);
  return *std::prev(slabs_.upper_bound(address))->second.watch;
}

// What a child writes into a buffer must not reach its parent.
void HostSlabs::makePrivate() {
  for (auto& [address, slab] : slabs_) {
    const int file = std::exchange(slab.file, -1);
    if (file < 0) continue;
    std::ignore = mmap(reinterpret_cast<void*>(address), slab.size, kReadWrite,
                       MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, slab.fileOffset);
    slab.watch->forgetFile();
    if (file != commonFile_) close(file);
  }
  close(std::exchange(commonFile_, -1));
}

}  // namespace ingot::cuda
