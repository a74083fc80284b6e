// From a pipeline's descriptor to what the runtime builds.
#pragma once

#include <span>

#include "api/metal/programs/compute_pipeline_descriptor.hpp"
#include "runtime/programs/dynamic_library.hpp"
#include "runtime/programs/function_constants.hpp"
#include "runtime/programs/pipeline.hpp"

namespace ingot::api {

struct PipelinePlan {
  abi::KernelRecipe recipe;
  runtime::DispatchRules rules;
  // These make up recipe.libraries, in this order: what is linked statically cannot be overridden.
  std::vector<std::shared_ptr<const abi::NeutralCode>> definitions;
  runtime::LibraryList libraries;
  // The values for their function constants: the kernel's, and then those of the linked functions.
  runtime::ConstantValues libraryValues;
  bool acceptsBinaryFunctions = false;
};

Result<PipelinePlan> planPipeline(Device& device, const ComputePipelineFields& fields);

Status addBinaryFunctions(PipelinePlan& plan, std::span<const Ref<Function>> functions);

// Whether the two would be linked as the same code under the same name.
bool isSame(const abi::SpecializedFunction& a, const abi::SpecializedFunction& b);

}  // namespace ingot::api
