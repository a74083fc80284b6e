#include "backends/cuda/inline_ring.hpp"

#include "support/math.hpp"

namespace ingot::cuda {

Status uploadInlineData(CUdeviceptr address, std::string_view data, CUstream stream) {
  return check(driver().cuMemcpyHtoDAsync(address, data.data(), data.size(), stream),
               "read a kernel's arguments");
}

Result<CUdeviceptr> InlineRing::place(std::string_view data, CUstream stream) {
  if (data.size() > kBytes) return invalid("{} bytes of arguments are too many", data.size());
  if (const auto found = offsets_.find(data); found != offsets_.end())
    return block_.address() + found->second;
  if (block_.address() == 0) {
    INGOT_LET(block, pool_.allocate(kBytes + abi::kBufferPadding));
    block_ = std::move(block);
  }
  if (used_ + data.size() > kBytes) {
    offsets_.clear();
    used_ = 0;
  }
  const CUdeviceptr address = block_.address() + used_;
  INGOT_TRY(uploadInlineData(address, data, stream));
  offsets_.emplace(data, used_);
  used_ += alignUp(data.size(), abi::kBufferAlignment);
  return address;
}

}  // namespace ingot::cuda
