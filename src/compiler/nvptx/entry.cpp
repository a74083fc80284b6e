#include "compiler/nvptx/entry.hpp"

#include <llvm/IR/Module.h>

#include "abi/ptx_entry.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/indirect_grid.hpp"
#include "compiler/nvptx/warp.hpp"
#include "compiler/passes/group_memory.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr StringLiteral kExactThreads = "nvvm.reqntid";
constexpr StringLiteral kWholeWarps = "ingot-whole-warps";
constexpr StringLiteral kStagingBytes = "ingot-staging-bytes";
constexpr StringLiteral kOneGeneration = "ingot-one-generation";
constexpr StringLiteral kFewestBlocks = "nvvm.minctasm";
constexpr StringLiteral kMostThreads = "nvvm.maxntid";

Function* replaceByEntry(Function& kernel, uint32_t maxThreads, const abi::Variant& variant) {
  LLVMContext& context = kernel.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context), {PointerType::get(context, 0)}, false);
  Function* entry = Function::Create(type, GlobalValue::ExternalLinkage, "", kernel.getParent());
  entry->takeName(&kernel);
  entry->setCallingConv(CallingConv::PTX_Kernel);
  entry->setConvergent();
  entry->setDoesNotThrow();
  Type* bytes = ArrayType::get(Type::getInt8Ty(context), sizeof(abi::PtxParameters));
  entry->addParamAttr(0, Attribute::getWithByValType(context, bytes));
  entry->addParamAttr(0, Attribute::getWithAlignment(context, Align::Of<abi::PtxParameters>()));
  // These bound the registers that the assembler uses, so that such a block can always launch.
  const uint64_t threads = variant.groupSize ? abi::volume(*variant.groupSize) : maxThreads;
  entry->addFnAttr(variant.groupSize ? kExactThreads : kMostThreads,
                   std::to_string(alignTo(threads, abi::kSimdWidth)));
  entry->setSubprogram(kernel.getSubprogram());
  entry->splice(entry->end(), &kernel);
  kernel.eraseFromParent();
  return entry;
}

Value* renumberedThread(IRBuilder<>& builder) {
  Value* first =
      builder.CreateNUWMul(emitOp(builder, Op::SimdGroup), builder.getInt32(abi::kSimdWidth));
  return builder.CreateNUWAdd(first, emitOp(builder, Op::Lane));
}

}  // namespace

Value* loadParameter(IRBuilderBase& builder, Type* type, size_t offset) {
  Value* parameters = builder.GetInsertBlock()->getParent()->getArg(0);
  return builder.CreateLoad(
      type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), parameters, offset));
}

uint64_t mostThreadsOf(const Function& entry) {
  return entry.getFnAttributeAsParsedInteger(
      kExactThreads, entry.getFnAttributeAsParsedInteger(kMostThreads, abi::kMaxThreadsPerGroup));
}

bool hasWholeWarps(const Function& entry) { return entry.hasFnAttribute(kWholeWarps); }

// PTX spells it as an external array of no size.
GlobalVariable* sharedMemoryOf(Module& module) {
  constexpr StringLiteral kName = "ingot.shared_memory";
  if (GlobalVariable* known = module.getGlobalVariable(kName)) return known;
  auto* shared = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0),
                                    false, GlobalValue::ExternalLinkage, nullptr, kName, nullptr,
                                    GlobalValue::NotThreadLocal, kGroupSpace);
  shared->setAlignment(Align(abi::kStagingAlignment));
  return shared;
}

void reserveStaging(Function& entry, uint32_t bytes) {
  entry.addFnAttr(kStagingBytes, std::to_string(alignTo(std::max(bytes, stagingBytesOf(entry)),
                                                        abi::kStagingAlignment)));
}

uint32_t stagingBytesOf(const Function& entry) {
  return entry.getFnAttributeAsParsedInteger(kStagingBytes);
}

void bindToOneGeneration(Function& entry) { entry.addFnAttr(kOneGeneration); }

bool isForOneGeneration(const Function& entry) { return entry.hasFnAttribute(kOneGeneration); }

void leaveRoomForBlocks(Function& entry, uint64_t blocks) {
  entry.addFnAttr(kFewestBlocks, std::to_string(blocks));
}

Entry::Entry(Function& kernel, uint32_t maxThreadsPerGroup, const abi::Variant& variant,
             LaneOrder order)
    : function_(replaceByEntry(kernel, maxThreadsPerGroup, variant)),
      prologue_(function_->getContext()) {
  BasicBlock* body = &function_->getEntryBlock();
  BasicBlock* prologue = BasicBlock::Create(function_->getContext(), "prologue", function_, body);
  for (Instruction& instruction : make_early_inc_range(*body)) {
    if (isa<AllocaInst>(instruction)) instruction.moveBefore(*prologue, prologue->end());
  }
  prologue_.SetInsertPoint(prologue);
  buildShape(variant);

  Value* thread = threadIndex(prologue_);
  buildThreadPosition(order == LaneOrder::Plain ? thread : renumberedThread(prologue_));
  Value* count =
      prologue_.CreateNUWMul(prologue_.CreateNUWMul(groupSize_[0], groupSize_[1]), groupSize_[2]);
  if (variant.groupSize && abi::volume(*variant.groupSize) % abi::kSimdWidth == 0) {
    function_->addFnAttr(kWholeWarps);
    liveLanes_ = allLanes(prologue_);
    simdGroups_ = abi::volume(*variant.groupSize) / abi::kSimdWidth;
  } else if (order == LaneOrder::TensorCore) {
    thread = prologue_.CreateOr(prologue_.CreateAnd(thread, -abi::kSimdWidth),
                                simdLane(prologue_, order, thread));
    liveLanes_ = ballot(prologue_, allLanes(prologue_), prologue_.CreateICmpULT(thread, count));
  } else {
    Value* warpEnd =
        prologue_.CreateAdd(prologue_.CreateOr(thread, abi::kSimdWidth - 1), prologue_.getInt32(1));
    Value* missing = prologue_.CreateBinaryIntrinsic(Intrinsic::usub_sat, warpEnd, count);
    liveLanes_ = prologue_.CreateLShr(allLanes(prologue_), missing);
  }

  BasicBlock* spare = BasicBlock::Create(function_->getContext(), "spare", function_);
  ReturnInst::Create(function_->getContext(), spare);
  prologue_.SetInsertPoint(
      prologue_.CreateCondBr(prologue_.CreateICmpULT(thread, count), body, spare));
}

void Entry::buildShape(const abi::Variant& variant) {
  gridThreads_ = parameterTriple(offsetof(abi::PtxParameters, launch.grid.threads));
  gridGroups_ = parameterTriple(offsetof(abi::PtxParameters, launch.grid.groups));
  dispatchGroupSize_ = parameterTriple(offsetof(abi::PtxParameters, launch.grid.groupSize));
  const Triple firstGroup = parameterTriple(offsetof(abi::PtxParameters, firstGroup));

  for (size_t axis = 0; axis < 3; ++axis) {
    groupInGrid_[axis] =
        prologue_.CreateNUWAdd(prologue_.CreateIntrinsic(kBlockIndex[axis], {}), firstGroup[axis]);
    if (variant.groupSize) {
      groupSize_[axis] = dispatchGroupSize_[axis] = prologue_.getInt32((*variant.groupSize)[axis]);
    } else {
      Value* left = prologue_.CreateSub(
          gridThreads_[axis], prologue_.CreateMul(groupInGrid_[axis], dispatchGroupSize_[axis]));
      groupSize_[axis] =
          prologue_.CreateBinaryIntrinsic(Intrinsic::umin, dispatchGroupSize_[axis], left);
    }
  }
}

void Entry::buildThreadPosition(Value* index) {
  for (const size_t axis : {0, 1}) {
    Value* quotient = divide(index, groupSize_[axis]);
    threadInGroup_[axis] =
        isa<Constant>(groupSize_[axis])
            ? prologue_.CreateURem(index, groupSize_[axis])
            : prologue_.CreateSub(index, prologue_.CreateMul(quotient, groupSize_[axis]));
    index = quotient;
  }
  threadInGroup_[2] = index;
}

// The hardware has no integer division. With both at most 1,024, (index + 0.5) / size is far enough
// from a whole number for an approximate reciprocal to give the exact quotient.
Value* Entry::divide(Value* index, Value* size) {
  if (isa<Constant>(size)) return prologue_.CreateUDiv(index, size);
  Type* real = prologue_.getFloatTy();
  Value* middle =
      prologue_.CreateFAdd(prologue_.CreateUIToFP(index, real), ConstantFP::get(real, 0.5));
  Value* reciprocal = prologue_.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f,
                                                {prologue_.CreateUIToFP(size, real)});
  return prologue_.CreateFPToUI(prologue_.CreateFMul(middle, reciprocal), index->getType());
}

Value* Entry::parameter(Type* type, size_t offset) {
  return loadParameter(prologue_, type, offset);
}

Entry::Triple Entry::parameterTriple(size_t offset) {
  Triple values{};
  for (size_t axis = 0; axis < 3; ++axis) {
    values[axis] = parameter(prologue_.getInt32Ty(), offset + axis * sizeof(uint32_t));
  }
  return values;
}

Value* Entry::prefetchDistance() {
  return parameter(prologue_.getInt32Ty(), offsetof(abi::PtxParameters, prefetchDistance));
}

void Entry::takeGroupsInTurn() {
  const IndirectGrid grid = loopOverGroups(*function_, groupSize_, liveLanes_);
  gridGroups_ = grid.groups;
  gridThreads_ = grid.threads;
  groupInGrid_ = grid.group;
}

void Entry::lowerInputs() {
  const std::array<std::pair<Op, const Triple*>, 6> positions{{
      {Op::ThreadInGroup, &threadInGroup_},
      {Op::GroupInGrid, &groupInGrid_},
      {Op::GroupSize, &groupSize_},
      {Op::DispatchGroupSize, &dispatchGroupSize_},
      {Op::GridGroups, &gridGroups_},
      {Op::GridThreads, &gridThreads_},
  }};
  for (const auto& [op, values] : positions) {
    lowerOp(*function_, op,
            [&](IRBuilder<>&, CallInst& call) { return (*values)[selectorOf(call)]; });
  }
  // Known bounds fold the higher axes of a thread's position.
  if (simdGroups_ != 0) {
    for (CallInst* call : callsTo(*function_, Op::SimdGroup))
      call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, simdGroups_)));
  }
  lowerOp(*function_, Op::Buffer, [&](IRBuilder<>&, CallInst& call) {
    return parameter(call.getType(), offsetof(abi::PtxParameters, launch.buffers) +
                                         selectorOf(call) * sizeof(uint64_t));
  });
  lowerOp(*function_, Op::LaunchWord, [&](IRBuilder<>&, CallInst& call) {
    return parameter(call.getType(), offsetof(abi::PtxParameters, launch) + selectorOf(call));
  });
  for (const Op op : kLaunchPointers) {
    lowerOp(*function_, op, [&](IRBuilder<>&, CallInst& call) {
      return parameter(call.getType(), offsetof(abi::PtxParameters, launch) + launchOffsetOf(op));
    });
  }

  lowerGroupMemory(
      *function_, sharedMemoryOf(*function_->getParent()),
      [&](IRBuilder<>& builder, unsigned slot) {
        Value* offset = parameter(
            builder.getInt16Ty(),
            offsetof(abi::PtxParameters, launch.groupMemoryOffsets) + slot * sizeof(uint16_t));
        // This changes nothing, but shows the alignment that wide accesses need.
        return builder.CreateAnd(offset, static_cast<uint16_t>(-abi::kGroupMemoryAlignment));
      });
}

}  // namespace ingot::compiler::nvptx
