#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string>

#include "runtime/device.hpp"
#include "support/mutex.hpp"

namespace ingot::runtime {

// Safe to use from many threads.
class Buffer {
  struct Key {
    explicit Key() = default;
  };

 public:
  static Result<std::shared_ptr<Buffer>> allocate(Device& device, uint64_t size);

  // `onFree` runs once no command can reach the memory any more. It does not run if this fails.
  static Result<std::shared_ptr<Buffer>> wrap(Device& device, void* host, uint64_t size,
                                              std::function<void()> onFree);

  // Memory of the device that another library owns. It has no contents().
  static std::shared_ptr<Buffer> borrow(Device& device, uint64_t address, uint64_t size) {
    return adopt(device, std::make_unique<hal::BorrowedMemory>(address), size);
  }

  // A range of another buffer's memory, which the allocation map knows only as that buffer.
  static std::shared_ptr<Buffer> view(std::shared_ptr<Buffer> whole, uint64_t offset,
                                      uint64_t size);

  // It is public for make_shared, which puts the reference count beside what encoders read.
  Buffer(Key /*key*/, Device& device, uint64_t address, uint64_t size)
      : device_(device), address_(address), size_(size) {}
  ~Buffer();

  Device& device() const { return device_; }
  // For a view, these two describe the whole.
  hal::Memory& memory() const { return whole_ ? whole_->memory() : *memory_; }
  uint64_t allocationSize() const { return whole_ ? whole_->allocationSize() : size_; }
  hal::ByteRange rangeInMemory() const {
    const uint64_t start = whole_ ? whole_->rangeInMemory().start + address_ - whole_->address_ : 0;
    return {start, start + size_};
  }
  Result<std::byte*> contents() const;
  // As hal::Memory's. It fails if the range is not within the buffer.
  Status noteModified(uint64_t offset, uint64_t length) const;
  uint64_t address() const { return address_; }
  uint64_t size() const { return size_; }

  // While the result lives, kernels may reach the whole allocation undeclared.
  static std::shared_ptr<void> keepResident(std::shared_ptr<Buffer> buffer);
  bool isKeptResident() const { return residencies_ != 0; }

  // These are for the checks, and are about the whole allocation.
  bool isTracked() const { return whole_ ? whole_->isTracked() : isTracked_.load(); }
  void stopTrackingHazards() { whole_ ? whole_->stopTrackingHazards() : isTracked_.store(false); }
  // Where its own writable pages end, or 0 if it has none.
  uint64_t protectableEnd() const { return protectableEnd_; }
  void callBeforeFree(void (*function)(const Buffer&)) { beforeFree_ = function; }

  void setLabel(std::string label);
  std::string label() const;
  // For messages: `buffer "weights" (4096 bytes)`.
  std::string describe() const;

  Status checkRange(uint64_t offset, uint64_t length) const {
    return offset <= size_ && length <= size_ - offset ? Status() : refuseRange(offset, length);
  }
  Status checkDevice(const Device& user) const {
    return &user == &device_ ? Status() : refuseDevice(user);
  }

 private:
  static std::shared_ptr<Buffer> adopt(Device& device, std::unique_ptr<hal::Memory> memory,
                                       uint64_t size);
  [[gnu::cold]] Status refuseRange(uint64_t offset, uint64_t length) const;
  [[gnu::cold]] Status refuseDevice(const Device& user) const;

  Device& device_;
  std::unique_ptr<hal::Memory> memory_;
  std::shared_ptr<Buffer> whole_;  // For a view, instead of memory_.
  uint64_t address_;
  uint64_t size_;
  std::function<void()> onFree_;
  std::atomic<uint32_t> residencies_ = 0;
  std::atomic<bool> isTracked_ = true;
  uint64_t protectableEnd_ = 0;
  std::atomic<void (*)(const Buffer&)> beforeFree_ = nullptr;

  mutable Mutex labelMutex_;
  std::string label_;
};

struct BufferOffset {
  std::shared_ptr<Buffer> buffer;
  uint64_t offset = 0;

  // The place of an address in one of the device's buffers. It may be the buffer's end.
  static Result<BufferOffset> at(Device& device, uint64_t address);

  // The range has been checked.
  template <class T>
  Result<T> read() const {
    INGOT_LET(bytes, buffer->contents());
    T value;
    std::memcpy(&value, bytes + offset, sizeof value);
    return value;
  }
};

}  // namespace ingot::runtime
