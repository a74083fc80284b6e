#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/kernel_file.hpp"
#include "support/mutex.hpp"

namespace ingot::runtime {

// Compiled kernels that can be saved. Safe to use from many threads.
class Archive {
 public:
  // Kernels that were made for another device or by another build are kept, and never found.
  static Result<std::shared_ptr<Archive>> open(const std::string& path);

  // Compiles the kernel in a form that runs any dispatch, and also for `groupSize` and for each
  // group size that this process has dispatched it with.
  Status add(const abi::KernelRecipe& recipe, std::optional<abi::Size3> groupSize = {});

  // A visible function's code is part of each kernel that links it, so this only records it.
  void addFunction(const abi::SpecializedFunction& function);
  bool holdsFunction(const abi::SpecializedFunction& function) const;

  Status save(const std::string& path) const;

  Result<std::optional<files::CompiledKernel>> find(const std::string& key) const;

  // What made each of the kernels that have this name.
  std::vector<abi::CodeGenerator> generatorsOf(const std::string& name) const;

 private:
  mutable Mutex mutex_;
  std::map<std::string, files::ArchiveEntry> entries_;  // By key.
};

}  // namespace ingot::runtime
