// Where compiled kernels come from: an archive, the disk cache or, failing both, the compiler.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "abi/recipe.hpp"
#include "support/result.hpp"

namespace ingot::runtime {

class Archive;

struct ArchiveLookup {
  std::vector<std::shared_ptr<const Archive>> archives;
  bool failOnMiss = false;  // A kernel that none of them holds is a NotFound error.
};

Result<std::shared_ptr<const abi::Kernel>> buildKernel(const abi::KernelRecipe& recipe,
                                                       const ArchiveLookup& lookup = {});

// Fails if the lookup does not allow a miss, and no archive holds the visible function.
Status checkArchived(const abi::SpecializedFunction& function, const ArchiveLookup& lookup);

// The variants that this process has asked for, of the kernel with this files::keyOf.
std::set<abi::Variant> variantsInUse(const std::string& key);

}  // namespace ingot::runtime
