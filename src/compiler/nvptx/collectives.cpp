#include "compiler/nvptx/collectives.hpp"

#include <llvm/IR/Module.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/invariants.hpp"
#include "compiler/nvptx/active_lanes.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

enum class Fold { Reduce, Scan };

constexpr uint32_t kFirstWithRedux = 80;

std::optional<Intrinsic::ID> reduxOf(Reduction reduction) {
  switch (reduction) {
    case Reduction::Add: return Intrinsic::nvvm_redux_sync_add;
    case Reduction::Min: return Intrinsic::nvvm_redux_sync_min;
    case Reduction::Max: return Intrinsic::nvvm_redux_sync_max;
    case Reduction::UnsignedMin: return Intrinsic::nvvm_redux_sync_umin;
    case Reduction::UnsignedMax: return Intrinsic::nvvm_redux_sync_umax;
    case Reduction::And: return Intrinsic::nvvm_redux_sync_and;
    case Reduction::Or: return Intrinsic::nvvm_redux_sync_or;
    case Reduction::Xor: return Intrinsic::nvvm_redux_sync_xor;
    case Reduction::Multiply: return std::nullopt;
  }
  failInvariant("every reduction is handled");
}

Value* reduceAllLanes(IRBuilder<>& builder, Reduction reduction, Value* value) {
  for (unsigned bit = abi::kSimdWidth / 2; bit != 0; bit /= 2) {
    Value* other =
        shuffle(builder, allLanes(builder), value, Source::Butterfly, builder.getInt32(bit));
    value = combine(builder, reduction, value, other);
  }
  return value;
}

Value* scanAllLanes(IRBuilder<>& builder, LaneOrder order, Reduction reduction, Value* value) {
  Value* own = simdLane(builder, order, threadIndex(builder));
  const auto below = [&](unsigned distance) {
    Value* operand = builder.getInt32(distance);
    Value* other = order == LaneOrder::Plain
                       ? shuffle(builder, allLanes(builder), value, Source::Below, operand)
                       : shuffle(builder, allLanes(builder), value, Source::Lane,
                                 hardwareLane(builder, order, builder.CreateSub(own, operand)));
    return builder.CreateSelect(builder.CreateICmpUGE(own, operand), other,
                                identityOf(reduction, value->getType()));
  };
  for (unsigned distance = 1; distance < abi::kSimdWidth; distance *= 2) {
    value = combine(builder, reduction, below(distance), value);
  }
  return below(1);
}

// Visits the active lanes one by one, as a tree would pass through inactive ones.
Value* foldSomeLanes(IRBuilder<>& builder, LaneOrder order, Fold fold, Reduction reduction,
                     Value* mask, Value* value) {
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* loop = BasicBlock::Create(builder.getContext(), "", before->getParent());
  BasicBlock* after = BasicBlock::Create(builder.getContext(), "", before->getParent());
  builder.CreateBr(loop);

  builder.SetInsertPoint(loop);
  PHINode* remaining = builder.CreatePHI(mask->getType(), 2);
  PHINode* total = builder.CreatePHI(value->getType(), 2);
  Value* lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, remaining, builder.getTrue());
  Value* next =
      combine(builder, reduction, total, shuffle(builder, mask, value, Source::Lane, lane));
  if (fold == Fold::Scan) {
    Value* own = simdLane(builder, order, threadIndex(builder));
    next = builder.CreateSelect(builder.CreateICmpULT(simdLane(builder, order, lane), own), next,
                                total);
  }
  Value* rest = builder.CreateAnd(remaining, builder.CreateSub(remaining, builder.getInt32(1)));
  builder.CreateCondBr(builder.CreateIsNull(rest), after, loop);
  remaining->addIncoming(mask, before);
  remaining->addIncoming(rest, loop);
  total->addIncoming(identityOf(reduction, value->getType()), before);
  total->addIncoming(next, loop);

  builder.SetInsertPoint(after);
  return next;
}

// `type helper(i32 mask, type value)`. Once it is inlined, a constant mask leaves only one path.
Function* foldHelper(Module& module, LaneOrder order, Fold fold, Reduction reduction, Type* type) {
  const std::string name = fmt::format("fold.{}.{}.{}", static_cast<int>(fold),
                                       static_cast<int>(reduction), type->isFloatTy());
  if (Function* known = module.getFunction(name)) return known;
  LLVMContext& context = module.getContext();
  Function* helper =
      Function::Create(FunctionType::get(type, {Type::getInt32Ty(context), type}, false),
                       GlobalValue::InternalLinkage, name, module);
  helper->addFnAttr(Attribute::AlwaysInline);
  helper->setConvergent();
  Value* mask = helper->getArg(0);
  Value* value = helper->getArg(1);

  IRBuilder<> builder(BasicBlock::Create(context, "", helper));
  BasicBlock* all = BasicBlock::Create(context, "", helper);
  BasicBlock* some = BasicBlock::Create(context, "", helper);
  builder.CreateCondBr(builder.CreateICmpEQ(mask, allLanes(builder)), all, some);
  builder.SetInsertPoint(all);
  builder.CreateRet(fold == Fold::Scan ? scanAllLanes(builder, order, reduction, value)
                                       : reduceAllLanes(builder, reduction, value));
  builder.SetInsertPoint(some);
  builder.CreateRet(foldSomeLanes(builder, order, fold, reduction, mask, value));
  return helper;
}

}  // namespace

Status lowerCollectives(Function& kernel, Value* liveLanes, LaneOrder order,
                        const abi::Target& target) {
  INGOT_LET(masks, findActiveLanes(kernel, liveLanes, ballot));

  lowerOp(kernel, Op::Barrier, [&](IRBuilder<>& builder, CallInst& call) {
    // The aligned form is only for warps in which no lane is on its way to the exit.
    const Intrinsic::ID id = masks[&call] == liveLanes
                                 ? Intrinsic::nvvm_barrier_cta_sync_aligned_all
                                 : Intrinsic::nvvm_barrier_cta_sync_all;
    builder.CreateIntrinsic(id, {builder.getInt32(0)});
    return nullptr;
  });
  lowerOp(kernel, Op::SimdBarrier, [&](IRBuilder<>& builder, CallInst& call) {
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {masks[&call]});
    return nullptr;
  });
  lowerOp(kernel, Op::Ballot, [&](IRBuilder<>& builder, CallInst& call) {
    return ballot(builder, masks[&call], call.getArgOperand(0));
  });
  lowerOp(kernel, Op::Shuffle, [&](IRBuilder<>& builder, CallInst& call) {
    return shuffle(builder, masks[&call], call.getArgOperand(0), Source::Lane,
                   call.getArgOperand(1));
  });
  for (const Op op : {Op::ReduceInt, Op::ReduceFloat, Op::ScanInt, Op::ScanFloat}) {
    lowerOp(kernel, op, [&](IRBuilder<>& builder, CallInst& call) -> Value* {
      const auto reduction = static_cast<Reduction>(selectorOf(call));
      Value* value = call.getArgOperand(1);
      if (op == Op::ReduceInt && target.computeCapability >= kFirstWithRedux) {
        if (const auto id = reduxOf(reduction)) {
          return builder.CreateIntrinsic(*id, {value, masks[&call]});
        }
      }
      const Fold fold = op == Op::ScanInt || op == Op::ScanFloat ? Fold::Scan : Fold::Reduce;
      return builder.CreateCall(
          foldHelper(*kernel.getParent(), order, fold, reduction, call.getType()),
          {masks[&call], value});
    });
  }
  lowerOp(kernel, Op::Never, [](IRBuilder<>& builder, CallInst&) { return builder.getFalse(); });
  return {};
}

}  // namespace ingot::compiler::nvptx
