#include "api/metal/programs/pipeline_plan.hpp"

#include <algorithm>

#include "api/metal/errors.hpp"
#include "api/metal/programs/compute_pipeline.hpp"
#include "api/metal/programs/dynamic_library.hpp"
#include "support/findings.hpp"

namespace ingot::api {
namespace {

using Functions = std::span<const Ref<Function>>;

Result<uint32_t> threadLimit(const ComputePipelineFields& fields) {
  const Function& kernel = *fields.computeFunction;
  NS::UInteger asked = abi::kMaxThreadsPerGroup;
  for (const NS::UInteger limit :
       {kernel.maxThreadsPerGroup, fields.maxTotalThreadsPerThreadgroup}) {
    if (limit != 0) asked = limit;
  }
  if (asked > abi::kMaxThreadsPerGroup) {
    return fail(ErrorKind::InvalidArgument,
                "maxTotalThreadsPerThreadgroup is {}, over the device's limit of {}", asked,
                abi::kMaxThreadsPerGroup);
  }
  return std::min<uint32_t>(asked, kernel.core->info.maxThreadsPerGroup.value_or(asked));
}

Result<uint32_t> callDepth(NS::UInteger asked) {
  if (asked <= abi::kMaxCallDepth) return std::max<uint32_t>(asked, 1);
  return fail(ErrorKind::InvalidArgument, "maxCallStackDepth is {}, over the limit of {}", asked,
              abi::kMaxCallDepth);
}

Result<std::bitset<abi::kBufferSlots>> immutableBuffers(
    const PipelineBufferDescriptorArray& buffers) {
  std::bitset<abi::kBufferSlots> immutable;
  for (const auto& [index, buffer] : buffers.elements) {
    const MTL::Mutability mutability = buffer->fields.mutability;
    if (mutability > MTL::MutabilityImmutable) {
      return fail(ErrorKind::InvalidArgument, "buffer {} has mutability {}, which does not exist",
                  index, NS::UInteger{mutability});
    }
    immutable[index] = mutability == MTL::MutabilityImmutable;
  }
  return immutable;
}

Result<runtime::DispatchRules> rulesOf(const ComputePipelineFields& fields) {
  runtime::DispatchRules rules{
      .wholeSimdGroups = fields.threadGroupSizeIsMultipleOfThreadExecutionWidth,
      .supportsIndirectCommands = fields.supportIndirectCommandBuffers};
  for (const MTL::Size size :
       {fields.computeFunction->requiredGroupSize, fields.requiredThreadsPerThreadgroup}) {
    if (extentOf(size) != runtime::Extent{}) rules.requiredGroupSize = extentOf(size);
  }
  const abi::FunctionInfo& kernel = fields.computeFunction->core->info;
  if (const auto& size = kernel.requiredGroupSize) {
    const runtime::Extent declared{(*size)[0], (*size)[1], (*size)[2]};
    if (rules.requiredGroupSize.value_or(declared) != declared) {
      return fail(ErrorKind::InvalidArgument,
                  "requiredThreadsPerThreadgroup is {}, but kernel {} declares {}",
                  runtime::describe(*rules.requiredGroupSize), kernel.name,
                  runtime::describe(declared));
    }
    rules.requiredGroupSize = declared;
  }
  return rules;
}

bool validates(MTL::ShaderValidation asked, const Config& config) {
  if (asked != MTL::ShaderValidationDefault) return asked == MTL::ShaderValidationEnabled;
  return config.validatesShaders;
}

Status checkBinary(Functions functions) {
  for (const Ref<Function>& function : functions) {
    if ((function->options & MTL::FunctionOptionCompileToBinary) != 0) continue;
    return fail(ErrorKind::InvalidArgument,
                "function {} is not a binary function: make it with FunctionOptionCompileToBinary",
                function->name->utf8);
  }
  return {};
}

const abi::SpecializedFunction* findLinked(const abi::KernelRecipe& recipe,
                                           const std::string& name) {
  for (const auto* list : {&recipe.functions, &recipe.privateFunctions}) {
    const auto found = std::ranges::find(*list, name, &abi::SpecializedFunction::linkedName);
    if (found != list->end()) return &*found;
  }
  return nullptr;
}

Status link(abi::KernelRecipe& recipe, Functions functions, bool isPrivate) {
  for (const Ref<Function>& function : functions) {
    INGOT_LET(added, function->specializedVisible());
    if (const abi::SpecializedFunction* earlier = findLinked(recipe, added.linkedName())) {
      if (!isSame(*earlier, added)) {
        return fail(ErrorKind::InvalidArgument,
                    "two different linked functions are named {}: give one a specializedName",
                    added.linkedName());
      }
      if (isPrivate) continue;
      // A private one is now wanted for tables too.
      if (std::erase_if(recipe.privateFunctions,
                        [&](const auto& other) { return isSame(other, added); }) == 0)
        continue;
    }
    (isPrivate ? recipe.privateFunctions : recipe.functions).push_back(std::move(added));
  }
  return {};
}

// A library may know a constant by another name than the kernel, which has set it by its own.
Status addLibrary(PipelinePlan& plan, const std::shared_ptr<const abi::NeutralCode>& code,
                  std::string_view name) {
  runtime::ConstantValues values = plan.libraryValues;
  for (const abi::ConstantValue& value : plan.recipe.kernel.constants)
    values.byIndex[value.index] = {value.dataType, value.bytes};
  INGOT_LET(constants, runtime::resolveConstants(code->constants, name, values));
  plan.recipe.libraries.push_back({code, std::move(constants)});
  return {};
}

Status linkLibraries(PipelinePlan& plan, Functions functions) {
  std::vector<const runtime::Dependencies*> users;
  for (const Ref<Function>& function : functions) {
    users.push_back(&function->dependencies);
    runtime::ConstantValues values = function->givenValues;
    plan.libraryValues.byIndex.merge(values.byIndex);
    plan.libraryValues.byName.merge(values.byName);
    if (function->definitions && std::ranges::count(plan.definitions, function->definitions) == 0) {
      plan.definitions.push_back(function->definitions);
    }
  }
  INGOT_LET(libraries, runtime::loadLibraries(plan.libraries, std::move(users)));
  plan.libraries = std::move(libraries);
  plan.recipe.libraries.clear();
  for (const auto& code : plan.definitions) INGOT_TRY(addLibrary(plan, code, "the library"));
  for (const auto& library : plan.libraries)
    INGOT_TRY(addLibrary(plan, library->code, library->installName));
  return {};
}

Status linkAll(PipelinePlan& plan, const ComputePipelineFields& fields) {
  const LinkedFunctionsFields& linked = fields.linkedFunctions->fields;
  INGOT_LET(functions, elementsOf<Function>(linked.functions, "functions"));
  INGOT_LET(binary, elementsOf<Function>(linked.binaryFunctions, "binaryFunctions"));
  INGOT_LET(hidden, elementsOf<Function>(linked.privateFunctions, "privateFunctions"));
  INGOT_LET(preloaded, dynamicLibrariesOf(fields.preloadedLibraries, "preloadedLibraries"));
  INGOT_TRY(checkBinary(binary));
  plan.libraries = std::move(preloaded);

  std::vector<Ref<Function>> all{fields.computeFunction};
  for (const auto* list : {&functions, &binary, &hidden}) {
    INGOT_TRY(link(plan.recipe, *list, /*isPrivate=*/list == &hidden));
    all.insert(all.end(), list->begin(), list->end());
  }
  return linkLibraries(plan, all);
}

}  // namespace

Result<PipelinePlan> planPipeline(Device& device, const ComputePipelineFields& fields) {
  if (!fields.computeFunction) return isNil("the compute function");
  const abi::FunctionInfo& info = fields.computeFunction->core->info;
  if (info.kind != abi::FunctionKind::Kernel) {
    return fail(ErrorKind::InvalidArgument, "the compute function, {}, is [[{}]] and not a kernel",
                info.name, info.kind == abi::FunctionKind::Visible ? "visible" : "intersection");
  }
  INGOT_LET(kernel, fields.computeFunction->specialized());
  INGOT_LET(maxThreads, threadLimit(fields));
  INGOT_LET(depth, callDepth(fields.maxCallStackDepth));
  INGOT_LET(stageInput, stageInputLayout(fields.stageInputDescriptor->fields, info));
  INGOT_LET(immutable, immutableBuffers(*fields.buffers));
  INGOT_LET(rules, rulesOf(fields));
  INGOT_LET(config, Config::read());
  PipelinePlan plan{
      .recipe = {.kernel = std::move(kernel),
                 .target = device.core.info().target,
                 .maxThreadsPerGroup = maxThreads,
                 .maxCallDepth = depth,
                 .stageInput = std::move(stageInput),
                 .immutableBuffers = immutable,
                 .validates = isUnderCheck() || validates(fields.shaderValidation, config),
                 .isObserved = isUnderCheck() && device.core.info().target.architecture ==
                                                     abi::Architecture::HostVector},
      .rules = rules,
      .acceptsBinaryFunctions = fields.supportAddingBinaryFunctions};
  INGOT_TRY(linkAll(plan, fields));
  return plan;
}

Status addBinaryFunctions(PipelinePlan& plan, Functions functions) {
  if (!plan.acceptsBinaryFunctions) {
    return fail(ErrorKind::InvalidArgument,
                "the pipeline of kernel {} was made without supportAddingBinaryFunctions or "
                "supportBinaryLinking",
                plan.recipe.kernel.linkedName());
  }
  INGOT_TRY(checkBinary(functions));
  INGOT_TRY(link(plan.recipe, functions, /*isPrivate=*/false));
  return linkLibraries(plan, functions);
}

bool isSame(const abi::SpecializedFunction& a, const abi::SpecializedFunction& b) {
  return a.linkedName() == b.linkedName() && a.code->code.bitcode == b.code->code.bitcode &&
         std::ranges::equal(a.constants, b.constants, [](const auto& x, const auto& y) {
           return x.index == y.index && x.bytes == y.bytes;
         });
}

}  // namespace ingot::api
