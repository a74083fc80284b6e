#include "backends/cuda/mirror.hpp"

#include "support/math.hpp"

namespace ingot::cuda {

namespace {

bool startsPage(std::span<std::byte> bytes) {
  return reinterpret_cast<uintptr_t>(bytes.data()) % pageSize() == 0;
}

CUdeviceptr deviceAddressOf(void* pinned) {
  CUdeviceptr address = 0;
  return driver().cuMemHostGetDevicePointer(&address, pinned, 0) == CUresult::Success ? address : 0;
}

}  // namespace

Mirror::Mirror(Block pinned, uint64_t size)
    : pinned_(std::move(pinned)),
      bytes_(reinterpret_cast<std::byte*>(pinned_.address()), size),
      deviceAddress_(deviceAddressOf(bytes_.data())) {
  WriteTracker::instance().watch(bytes_);
}

// The driver refuses pages that are read-only, pinned already, or of some kinds of file. A range
// that starts within a page shares it with other data, so it is neither pinned nor watched.
Mirror::Mirror(std::span<std::byte> borrowed)
    : bytes_(borrowed),
      mapping_(mappingOf(borrowed)),
      watched_(startsPage(borrowed) && !mapping_.shared),
      registered_(startsPage(borrowed) && mapping_.writable &&
                  driver().cuMemHostRegister(bytes_.data(), alignUp(bytes_.size(), pageSize()),
                                             kHostRegisterDeviceMap) == CUresult::Success),
      deviceAddress_(registered_ ? deviceAddressOf(bytes_.data()) : 0) {
  if (watched_) WriteTracker::instance().watch(bytes_);
}

Mirror::~Mirror() {
  if (watched_) WriteTracker::instance().forget(bytes_);
  if (registered_) driver().cuMemHostUnregister(bytes_.data());
}

std::vector<Extent> Mirror::takeWritten() {
  if (watched_) return WriteTracker::instance().takeWritten(bytes_);
  // A file that is mapped read-only, such as a model's weights, is taken not to change.
  if (!mapping_.writable) return {};
  return {{0, bytes_.size()}};
}

}  // namespace ingot::cuda
