#pragma once

#include <memory_resource>

#include "support/recycling.hpp"

namespace ingot {

// Hands out small blocks side by side, and gives them back all at once as it is destroyed. It takes
// no storage until the first is asked for. One thread at a time may use it.
class RecycledArena final : public std::pmr::monotonic_buffer_resource {
 public:
  RecycledArena() : monotonic_buffer_resource(kFirstBytes, &upstream()) {}

 private:
  // The standard library adds some bytes of its own, and the sum still fits in 8 KiB.
  static constexpr size_t kFirstBytes = 8000;

  struct Upstream final : memory_resource {
    void* do_allocate(size_t bytes, size_t /*alignment*/) override { return takeStorage(bytes); }
    void do_deallocate(void* storage, size_t bytes, size_t /*alignment*/) override {
      returnStorage(storage, bytes);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }
  };

  // It is never destroyed, as queues may be retiring command buffers at exit.
  static Upstream& upstream() {
    static auto* const instance = new Upstream;
    return *instance;
  }
};

}  // namespace ingot
