#pragma once

#include <atomic>
#include <map>
#include <set>

#include "runtime/programs/compile_job.hpp"

namespace ingot::runtime {

// The variants of one pipeline's code, and the choice among them. That depends only on which
// dispatches were encoded before, and an equal dispatch always gets the same code.
//
// Code for a known threadgroup size is faster, but a program that derives its size from its data
// would compile for ever. So the first few sizes get code of their own, and after them only large
// dispatches do. Safe to use from many threads.
class VariantSet {
 public:
  VariantSet(hal::Device& device, std::shared_ptr<const StoredKernel> kernel)
      : device_(device), kernel_(std::move(kernel)) {}

  // The job is started if it is new, and lives as long as the set. Code for buffers that have less
  // than the recipe's alignment is a variant too.
  CompileJob& jobFor(const hal::CodeChoice& choice, uint32_t bufferAlignment);

 private:
  using Jobs = std::map<std::pair<uint32_t, abi::Variant>, std::shared_ptr<CompileJob>>;

  CompileJob& findOrStart(const hal::CodeChoice& choice, uint32_t bufferAlignment);
  bool getsOwnCode(const hal::CodeChoice& choice);

  hal::Device& device_;
  const std::shared_ptr<const StoredKernel> kernel_;
  // Most dispatches are like the last one. An entry never changes, so this one needs no lock.
  std::atomic<const Jobs::value_type*> lastFound_ = nullptr;
  Mutex mutex_;
  std::set<abi::Variant> ofSmallDispatches_;
  std::set<abi::Variant> ofLargeDispatches_;
  Jobs jobs_;
};

}  // namespace ingot::runtime
