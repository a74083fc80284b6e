#include "runtime/memory/buffer.hpp"

#include <algorithm>
#include <fstream>

#include <unistd.h>

#include "support/findings.hpp"
#include "support/math.hpp"

namespace ingot::runtime {
namespace {

Status checkLength(const Device& device, uint64_t size) {
  if (size <= device.maxBufferLength()) return {};
  return fail(ErrorKind::OutOfMemory,
              "cannot allocate {} bytes: the device's maxBufferLength is {}", size,
              device.maxBufferLength());
}

bool isWritableMemory(uint64_t begin, uint64_t end) {
  std::ifstream mappings("/proc/self/maps");
  uint64_t first = 0;
  uint64_t last = 0;
  char dash = 0;
  for (std::string rest;
       begin < end && std::getline(mappings >> std::hex >> first >> dash >> last, rest);) {
    if (first <= begin && begin < last && rest.starts_with(" rw-")) begin = last;
  }
  return begin >= end;
}

}  // namespace

Result<std::shared_ptr<Buffer>> Buffer::allocate(Device& device, uint64_t size) {
  INGOT_TRY(checkLength(device, size));
  // An empty buffer still has an address of its own, with padding behind it.
  INGOT_LET(memory, device.backend().allocate(std::max<uint64_t>(size, 1)));
  auto buffer = adopt(device, std::move(memory), size);
  buffer->protectableEnd_ = alignUp(buffer->address() + size, getpagesize());
  return buffer;
}

Result<std::shared_ptr<Buffer>> Buffer::wrap(Device& device, void* host, uint64_t size,
                                             std::function<void()> onFree) {
  INGOT_TRY(checkLength(device, size));
  if (host == nullptr || size == 0) {
    return fail(ErrorKind::InvalidArgument, "a no-copy buffer needs memory, but got {} bytes at {}",
                size, host);
  }
  INGOT_LET(memory, device.backend().wrap(host, size));
  auto buffer = adopt(device, std::move(memory), size);
  buffer->onFree_ = std::move(onFree);
  const auto begin = reinterpret_cast<uint64_t>(host);
  const uint64_t end = begin + size - size % getpagesize();
  if (isUnderCheck() && begin % getpagesize() == 0 && isWritableMemory(begin, end))
    buffer->protectableEnd_ = end;
  return buffer;
}

std::shared_ptr<Buffer> Buffer::adopt(Device& device, std::unique_ptr<hal::Memory> memory,
                                      uint64_t size) {
  auto buffer = std::make_shared<Buffer>(Key(), device, memory->address(), size);
  buffer->memory_ = std::move(memory);
  device.allocations().insert(buffer->address(), size, buffer);
  return buffer;
}

std::shared_ptr<Buffer> Buffer::view(std::shared_ptr<Buffer> whole, uint64_t offset,
                                     uint64_t size) {
  auto buffer = std::make_shared<Buffer>(Key(), whole->device(), whole->address() + offset, size);
  buffer->whole_ = std::move(whole);
  return buffer;
}

Buffer::~Buffer() {
  if (whole_) return;
  if (const auto function = beforeFree_.load()) function(*this);
  device_.allocations().erase(address_, size_);
  memory_.reset();
  if (onFree_) onFree_();
}

Result<std::byte*> Buffer::contents() const {
  INGOT_LET(host, memory().contents());
  return static_cast<std::byte*>(host) + (address_ - memory().address());
}

Status Buffer::noteModified(uint64_t offset, uint64_t length) const {
  INGOT_TRY(checkRange(offset, length));
  memory().noteModified(address_ - memory().address() + offset, length);
  return {};
}

std::shared_ptr<void> Buffer::keepResident(std::shared_ptr<Buffer> buffer) {
  if (buffer->whole_) return keepResident(buffer->whole_);
  ++buffer->residencies_;
  return {nullptr, [buffer = std::move(buffer)](void*) { --buffer->residencies_; }};
}

void Buffer::setLabel(std::string label) {
  const std::scoped_lock lock(labelMutex_);
  label_ = std::move(label);
}

std::string Buffer::label() const {
  const std::scoped_lock lock(labelMutex_);
  return label_;
}

std::string Buffer::describe() const {
  const std::scoped_lock lock(labelMutex_);
  if (label_.empty()) return fmt::format("a buffer of {} bytes", size_);
  return fmt::format("buffer \"{}\" ({} bytes)", label_, size_);
}

Status Buffer::refuseRange(uint64_t offset, uint64_t length) const {
  if (offset > size_) return invalid("offset {} is past the end of {}", offset, describe());
  return invalid("{} bytes at offset {} do not fit in {}", length, offset, describe());
}

Status Buffer::refuseDevice(const Device& user) const {
  return fail(ErrorKind::InvalidArgument, "{} belongs to device {}, not {}", describe(),
              device_.id().name(), user.id().name());
}

Result<BufferOffset> BufferOffset::at(Device& device, uint64_t address) {
  std::shared_ptr<Buffer> buffer = device.allocations().find(address);
  if (!buffer) buffer = device.allocations().find(address - 1);
  if (!buffer) {
    return fail(ErrorKind::InvalidArgument, "the address {:#x} is in no live buffer of device {}",
                address, device.id().name());
  }
  const uint64_t offset = address - buffer->address();
  return BufferOffset{std::move(buffer), offset};
}

}  // namespace ingot::runtime
