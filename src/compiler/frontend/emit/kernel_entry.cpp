#include "compiler/frontend/emit/kernel_entry.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "abi/limits.hpp"
#include "compiler/ir/function_constants.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/invariants.hpp"
#include "compiler/ir/line_tables.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr unsigned kQuadWidth = 4;

Value* threadIndexInGroup(IRBuilder<>& builder) {
  Value* first =
      builder.CreateMul(emitOp(builder, Op::SimdGroup), builder.getInt32(abi::kSimdWidth), "",
                        /*HasNUW=*/true, /*HasNSW=*/true);
  return builder.CreateAdd(first, emitOp(builder, Op::Lane), "", /*HasNUW=*/true, /*HasNSW=*/true);
}

// How many runs of `width` threads it takes to cover a threadgroup.
Value* runsInGroup(IRBuilder<>& builder, Op size, unsigned width) {
  Value* threads = emitOp(builder, size, builder.getInt32(0));
  for (const unsigned axis : {1, 2}) {
    threads = builder.CreateMul(threads, emitOp(builder, size, builder.getInt32(axis)));
  }
  return builder.CreateUDiv(builder.CreateAdd(threads, builder.getInt32(width - 1)),
                            builder.getInt32(width));
}

Value* valueOf(IRBuilder<>& builder, ThreadAttribute attribute, unsigned axis) {
  const auto along = [&](Op op) { return emitOp(builder, op, builder.getInt32(axis)); };
  using enum ThreadAttribute;
  switch (attribute) {
    case ThreadPositionInGrid: {
      Value* group = along(Op::GroupInGrid);
      Value* first = builder.CreateNUWMul(group, along(Op::DispatchGroupSize));
      return builder.CreateNUWAdd(first, along(Op::ThreadInGroup));
    }
    case ThreadPositionInThreadgroup: return along(Op::ThreadInGroup);
    case ThreadgroupPositionInGrid: return along(Op::GroupInGrid);
    case ThreadsPerGrid: return along(Op::GridThreads);
    case ThreadsPerThreadgroup: return along(Op::GroupSize);
    case DispatchThreadsPerThreadgroup: return along(Op::DispatchGroupSize);
    case ThreadgroupsPerGrid: return along(Op::GridGroups);
    case GridOrigin: return along(Op::StageOrigin);
    case GridSize: return along(Op::StageSize);
    case ThreadIndexInThreadgroup: return threadIndexInGroup(builder);
    case ThreadIndexInSimdgroup: return emitOp(builder, Op::Lane);
    case ThreadIndexInQuadgroup:
      return builder.CreateAnd(emitOp(builder, Op::Lane), kQuadWidth - 1);
    case SimdgroupIndexInThreadgroup: return emitOp(builder, Op::SimdGroup);
    case QuadgroupIndexInThreadgroup:
      return builder.CreateUDiv(threadIndexInGroup(builder), builder.getInt32(kQuadWidth));
    case SimdgroupsPerThreadgroup: return runsInGroup(builder, Op::GroupSize, abi::kSimdWidth);
    case QuadgroupsPerThreadgroup: return runsInGroup(builder, Op::GroupSize, kQuadWidth);
    case DispatchSimdgroupsPerThreadgroup:
      return runsInGroup(builder, Op::DispatchGroupSize, abi::kSimdWidth);
    case DispatchQuadgroupsPerThreadgroup:
      return runsInGroup(builder, Op::DispatchGroupSize, kQuadWidth);
    case ThreadsPerSimdgroup:
    case ThreadExecutionWidth: return builder.getInt32(abi::kSimdWidth);
  }
  failInvariant("every attribute is handled");
}

SmallVector<Value*, 3> scalarsOf(IRBuilder<>& builder, const BoundMemory& memory) {
  constexpr std::array kOps{Op::Buffer, Op::GroupMemory, Op::Texture, Op::Sampler, Op::GroupMemory};
  Value* first = slotOf(builder, memory);
  SmallVector<Value*, 3> scalars;
  for (uint32_t i = 0; i < memory.length; ++i) {
    scalars.push_back(emitOp(builder, kOps[static_cast<size_t>(memory.kind)],
                             builder.CreateAdd(first, builder.getInt32(i))));
  }
  if (memory.kind == abi::BindingKind::Imageblock)
    scalars.push_back(emitOp(builder, Op::ImageblockSize));
  return scalars;
}

// The scalars of an input, in the order they have in memory.
SmallVector<Value*, 3> scalarsOf(IRBuilder<>& builder, const KernelInput& input) {
  if (const auto* memory = std::get_if<BoundMemory>(&input.source))
    return scalarsOf(builder, *memory);
  SmallVector<Value*, 3> scalars;
  if (const auto* stage = std::get_if<StageValue>(&input.source)) {
    for (unsigned component = 0; component < stage->components; ++component) {
      Value* bits = emitOp(builder, Op::StageIn,
                           {builder.getInt32(stage->attribute), builder.getInt32(component)});
      scalars.push_back(builder.CreateTrunc(bits, builder.getIntNTy(stage->bits)));
    }
    return scalars;
  }
  const auto& value = std::get<ThreadValue>(input.source);
  for (unsigned axis = 0; axis < value.components; ++axis) {
    scalars.push_back(builder.CreateTrunc(valueOf(builder, value.attribute, axis),
                                          builder.getIntNTy(value.bits)));
  }
  return scalars;
}

void storeInput(IRBuilder<>& builder, const KernelInput& input, Value* memory) {
  uint64_t offset = input.offset;
  for (Value* scalar : scalarsOf(builder, input)) {
    builder.CreateStore(scalar,
                        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), memory, offset));
    offset += builder.GetInsertBlock()->getDataLayout().getTypeStoreSize(scalar->getType());
  }
}

// The first thread stores the initial values of threadgroup variables while the others wait.
void initializeGroupVariables(IRBuilder<>& builder, Module& module) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& global : module.globals()) {
    if (global.getAddressSpace() == kGroupSpace && global.hasInitializer() &&
        !isa<UndefValue>(global.getInitializer())) {
      variables.push_back(&global);
    }
  }
  if (variables.empty()) return;

  Function* entry = builder.GetInsertBlock()->getParent();
  auto* store = BasicBlock::Create(module.getContext(), "", entry);
  auto* wait = BasicBlock::Create(module.getContext(), "", entry);
  builder.CreateCondBr(builder.CreateIsNull(threadIndexInGroup(builder)), store, wait);
  builder.SetInsertPoint(store);
  for (GlobalVariable* variable : variables) {
    Type* type = variable->getValueType();
    auto* value = new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                     variable->getInitializer(), "initial_value", nullptr,
                                     GlobalValue::NotThreadLocal, kDeviceSpace);
    value->setAlignment(variable->getAlign());
    builder.CreateMemCpy(variable, variable->getAlign(), value, value->getAlign(),
                         module.getDataLayout().getTypeAllocSize(type));
    variable->setInitializer(UndefValue::get(type));
    variable->setConstant(false);
  }
  builder.CreateBr(wait);
  builder.SetInsertPoint(wait);
  emitOp(builder, Op::Barrier);
}

}  // namespace

void addKernelEntry(Function& body, ArrayRef<KernelInput> inputs) {
  Module& module = *body.getParent();
  IRBuilder<> builder(module.getContext());
  auto* entry = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                 GlobalValue::ExternalLinkage, kKernelName, module);
  placeLike(*entry, body);
  entry->setConvergent();
  entry->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));

  // Vectors and structs are passed in memory, and everything else as one scalar.
  SmallVector<Value*> arguments(body.arg_size());
  for (const Argument& argument : body.args()) {
    if (!argument.hasByValAttr()) continue;
    AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
    copy->setAlignment(argument.getParamAlign().valueOrOne());
    arguments[argument.getArgNo()] = copy;
  }
  for (const KernelInput& input : inputs) {
    Value*& argument = arguments[input.argument];
    if (argument != nullptr) {
      storeInput(builder, input, argument);
    } else {
      argument = scalarsOf(builder, input).front();
    }
  }
  initializeGroupVariables(builder, module);
  builder.CreateCall(&body, arguments);
  builder.CreateRetVoid();
}

Value* slotOf(IRBuilderBase& builder, const BoundMemory& memory) {
  if (!memory.isComputed) return builder.getInt32(memory.slot);
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getFunction(computedIndexName(memory.slot)));
}

void defineComputedIndex(uint32_t binding, GlobalVariable& constant, bool isSigned) {
  IRBuilder<> builder(constant.getContext());
  auto* function =
      Function::Create(FunctionType::get(builder.getInt32Ty(), false), GlobalValue::InternalLinkage,
                       computedIndexName(binding), constant.getParent());
  builder.SetInsertPoint(BasicBlock::Create(constant.getContext(), "", function));
  builder.CreateRet(builder.CreateIntCast(builder.CreateLoad(constant.getValueType(), &constant),
                                          builder.getInt32Ty(), isSigned));
}

void replaceByInput(GlobalVariable& variable, const InputSource& source) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function*, AllocaInst*> locals;
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr) continue;
    AllocaInst*& local = locals[user->getFunction()];
    if (local == nullptr) {
      IRBuilder<> builder(&user->getFunction()->front().front());
      local = builder.CreateAlloca(variable.getValueType());
      local->setAlignment(variable.getAlign().valueOrOne());
      storeInput(builder, {0, 0, source}, local);
    }
    if (isa<LoadInst>(user) || local->getType() == variable.getType()) {
      use.set(local);
    } else if (auto* copy = dyn_cast<MemTransferInst>(user)) {
      IRBuilder<>(copy).CreateMemCpy(copy->getRawDest(), copy->getDestAlign(), local,
                                     local->getAlign(), copy->getLength());
      copy->eraseFromParent();
    } else if (isa<AddrSpaceCastInst>(user) && user->getType() == local->getType()) {
      user->replaceAllUsesWith(local);
      user->eraseFromParent();
    }
  }
  if (variable.use_empty()) variable.eraseFromParent();
}

}  // namespace ingot::compiler
