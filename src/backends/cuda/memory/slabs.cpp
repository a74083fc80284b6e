#include "backends/cuda/memory/slabs.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "backends/cuda/waiting.hpp"

namespace ingot::cuda {

namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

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
    : context_(context), user_(user), file_(memfd_create("ingot-shared-buffers", MFD_CLOEXEC)) {}

HostSlabs::~HostSlabs() { close(file_); }

// Pages that cannot be pinned still serve, through copies.
Result<uint64_t> HostSlabs::acquire(uint64_t size) {
  if (const auto address = mapTwice(size)) return *address;
  void* pages = mmap(nullptr, size, kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages != MAP_FAILED) return reinterpret_cast<uint64_t>(pages);
  return fail(ErrorKind::OutOfMemory, "the host cannot allocate {} bytes", size);
}

std::optional<uint64_t> HostSlabs::mapTwice(uint64_t size) {
  const Lock lock(mutex_);
  const uint64_t offset = fileSize_;
  if (!grow(file_, offset + size)) return std::nullopt;
  void* visible = mmap(nullptr, size, kReadWrite, MAP_SHARED, file_, offset);
  void* hidden = mmap(nullptr, size, kReadWrite, MAP_SHARED | MAP_POPULATE, file_, offset);
  if (visible != MAP_FAILED && hidden != MAP_FAILED &&
      driver().cuMemHostRegister(hidden, size, kHostRegisterDeviceMap) == CUresult::Success) {
    madvise(hidden, size, MADV_DONTFORK);
    CUdeviceptr device = 0;
    driver().cuMemHostGetDevicePointer(&device, hidden, 0);
    fileSize_ += size;
    const auto address = reinterpret_cast<uint64_t>(visible);
    pinned_[address] = {size, offset, {static_cast<std::byte*>(hidden), device}};
    return address;
  }
  for (void* pages : {visible, hidden}) {
    if (pages != MAP_FAILED) munmap(pages, size);
  }
  freePages(file_, offset, size);
  return std::nullopt;
}

void HostSlabs::release(uint64_t address, uint64_t size) {
  Lock lock(mutex_);
  const auto entry = pinned_.extract(address);
  lock.unlock();
  munmap(reinterpret_cast<void*>(address), size);
  if (!entry) return;
  const ContextScope scope(context_);
  const Slab& slab = entry.mapped();
  awaitStream(user_);
  driver().cuMemHostUnregister(slab.view.host);
  munmap(slab.view.host, size);
  freePages(file_, slab.fileOffset, size);
}

HostSlabs::PinnedView HostSlabs::pinnedViewOf(uint64_t address) {
  const Lock lock(mutex_);
  if (auto entry = pinned_.upper_bound(address); entry != pinned_.begin()) {
    const auto& [start, slab] = *--entry;
    if (const uint64_t offset = address - start; offset < slab.size)
      return {slab.view.host + offset, slab.view.device != 0 ? slab.view.device + offset : 0};
  }
  return {reinterpret_cast<std::byte*>(address), 0};
}

// What a child writes into a buffer must not reach its parent.
void HostSlabs::makePrivate() {
  for (const auto& [address, slab] : std::exchange(pinned_, {})) {
    std::ignore = mmap(reinterpret_cast<void*>(address), slab.size, kReadWrite,
                       MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file_, slab.fileOffset);
  }
  close(std::exchange(file_, -1));
}

}  // namespace ingot::cuda
