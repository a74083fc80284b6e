#pragma once

#include <cstddef>
#include <memory>

#include "support/pool.hpp"

namespace ingot::cpu {

// Zeroed memory for kernels, aligned to abi::kBufferAlignment. If it has room for a page and its
// padding, it starts at a page. The pages of a new large block cost nothing until they are touched.
//
// It is apart from the process's heap, so a kernel that runs off its end meets only other blocks,
// and then addresses that fault.
class HostBlock {
 public:
  HostBlock() = default;
  static Result<HostBlock> allocate(size_t size);

  std::byte* data() const {
    return mapping_ ? mapping_.get() : reinterpret_cast<std::byte*>(pooled_.address());
  }
  size_t size() const { return size_; }

 private:
  struct Unmap {
    size_t size;
    PoolBlock part;  // If the pages are part of a slab, rather than a mapping of their own.
    void operator()(std::byte* data);
  };

  size_t size_ = 0;
  PoolBlock pooled_;
  std::unique_ptr<std::byte, Unmap> mapping_;
};

}  // namespace ingot::cpu
