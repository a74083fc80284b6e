#pragma once

#include <map>
#include <span>
#include <string>

#include "abi/launch.hpp"
#include "backends/cuda/driver.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// Enqueues a copy of a list's inline data.
Status uploadInlineData(CUdeviceptr address, std::string_view data, CUstream stream);

inline std::string_view textOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The inline data of one stream's recent lists, which kernels only read. Most lists repeat an
// earlier one's, and so need no copy. A copy is in order with the stream's kernels, so starting
// again at the front is safe. One thread at a time may use it.
class InlineRing {
 public:
  // It holds any one dispatch's data, which includes the table of its textures.
  static constexpr uint64_t kBytes = (abi::kBufferSlots + 1) * abi::kMaxInlineBytes;

  explicit InlineRing(Pool& pool) : pool_(pool) {}

  Result<CUdeviceptr> place(std::string_view data, CUstream stream);

 private:
  Pool& pool_;
  PoolBlock block_;  // It is allocated at the first use.
  std::map<std::string, uint64_t, std::less<>> offsets_;
  uint64_t used_ = 0;
};

}  // namespace ingot::cuda
