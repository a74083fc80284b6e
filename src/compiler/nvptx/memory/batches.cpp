#include "compiler/nvptx/memory/batches.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/matrix/instructions.hpp"
#include "compiler/nvptx/memory/runs.hpp"
#include "compiler/nvptx/memory/wide_accesses.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr int64_t kWordBytes = 4;
constexpr uint64_t kLargeGroup = 512;
constexpr int64_t kManyBytes = 96;

// Moves what the value is computed from to before `first`, in the same block.
void hoist(Value* value, Instruction* first) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->getParent() != first->getParent() ||
      instruction->comesBefore(first))
    return;
  for (Value* operand : instruction->operand_values()) hoist(operand, first);
  instruction->moveBefore(first->getIterator());
}

Value* isMisaligned(IRBuilder<>& builder, const Run& run) {
  Value* bits = builder.getInt32(0);
  for (const Family& family : run.families) {
    SmallDenseSet<std::pair<int64_t, int64_t>> tested;
    for (const auto& [offset, bytes, parts] : family.wide) {
      if (!tested.insert({offset & (bytes - 1), bytes}).second) continue;
      Value* low = builder.CreateAdd(builder.CreatePtrToInt(family.leader, builder.getInt32Ty()),
                                     builder.getInt32(offset & (bytes - 1)));
      bits = builder.CreateOr(builder.CreateAnd(low, bytes - 1), bits);
    }
  }
  return builder.CreateIsNotNull(bits);
}

Value* wraps(IRBuilder<>& builder, const AddressTerms::Index& index, int64_t constant) {
  const auto [value, widening] = index;
  const Intrinsic::ID id = widening == Widening::Signed ? Intrinsic::sadd_with_overflow
                           : constant < 0               ? Intrinsic::usub_with_overflow
                                                        : Intrinsic::uadd_with_overflow;
  const int64_t operand = id == Intrinsic::usub_with_overflow ? -constant : constant;
  Value* sum = builder.CreateBinaryIntrinsic(
      id, value, ConstantInt::get(value->getType(), operand, id == Intrinsic::sadd_with_overflow));
  return builder.CreateExtractValue(sum, 1);
}

std::pair<int64_t, int64_t> extentOf(const Family& family) {
  int64_t start = 0;
  int64_t end = 0;
  for (const Access& access : family.accesses) {
    start = std::min(start, access.offset);
    end = std::max(end, access.offset + access.bytes);
  }
  return {start, end};
}

Value* collide(IRBuilder<>& builder, const Family& stores, const Family& loads) {
  const auto [storeStart, storeEnd] = extentOf(stores);
  const auto [loadStart, loadEnd] = extentOf(loads);
  Value* distance = builder.CreateSub(builder.CreatePtrToInt(loads.leader, builder.getInt64Ty()),
                                      builder.CreatePtrToInt(stores.leader, builder.getInt64Ty()));
  const int64_t least = storeStart - loadEnd + 1;
  Value* overlap = builder.CreateICmpULT(builder.CreateSub(distance, builder.getInt64(least)),
                                         builder.getInt64(storeEnd - loadStart - least));
  if (!crossesSafelyInPlace(stores, loads)) return overlap;
  return builder.CreateAnd(overlap, builder.CreateIsNotNull(distance));
}

// It is built before the run.
Value* needsOriginal(const Run& run) {
  for (const Family& family : run.families) hoist(family.leader, run.first);
  for (const auto& [index, constants] : run.assumed) hoist(index.first, run.first);
  IRBuilder<> builder(run.first);
  Value* fails = isMisaligned(builder, run);
  for (const auto& [stores, loads] : run.crossings)
    fails = builder.CreateOr(fails, collide(builder, run.families[stores], run.families[loads]));
  for (const auto& [index, constants] : run.assumed) {
    for (const int64_t constant : {constants.first, constants.second}) {
      if (constant != 0) fails = builder.CreateOr(fails, wraps(builder, index, constant));
    }
  }
  return fails;
}

// Rewrites the copy of a run.
class Batcher {
 public:
  Batcher(BasicBlock& copy, ValueToValueMapTy& copies)
      : top_(&copy, copy.begin()), copies_(copies) {
    // This marks the end of the loads, since the copy's first instruction is replaced.
    top_.SetInsertPoint(top_.CreateUnreachable());
  }

  void rewrite(const Run& run) {
    for (const Family& family : run.families) {
      SmallPtrSet<const Instruction*, 16> merged;
      for (const WideAccess& wide : family.wide) {
        family.isStore ? store(family, wide) : load(family, wide);
        merged.insert_range(map_range(wide.parts, std::mem_fn(&Access::instruction)));
      }
      for (const Access& access : family.accesses) {
        if (family.isStore || merged.contains(access.instruction)) continue;
        copyOf(access)->setOperand(LoadInst::getPointerOperandIndex(),
                                   addressOf(top_, family, access.offset));
        copyOf(access)->moveBefore(top_.GetInsertPoint());
      }
    }
    top_.GetInsertPoint()->eraseFromParent();
  }

 private:
  Instruction* copyOf(const Access& access) {
    return cast<Instruction>(copies_[access.instruction]);
  }

  static Value* addressOf(IRBuilder<>& builder, const Family& family, int64_t offset) {
    return builder.CreatePtrAdd(family.leader, builder.getInt64(offset));
  }

  static FixedVectorType* typeOf(IRBuilder<>& builder, int64_t bytes) {
    const int64_t word = std::min(bytes, kWordBytes);
    return FixedVectorType::get(builder.getIntNTy(8 * word), bytes / word);
  }

  static void markTested(Instruction* access) {
    access->setMetadata(kTestedAlignment, MDNode::get(access->getContext(), {}));
  }

  void load(const Family& family, const WideAccess& wide) {
    top_.SetCurrentDebugLocation(wide.parts.front().instruction->getDebugLoc());
    LoadInst* words = top_.CreateAlignedLoad(
        typeOf(top_, wide.bytes), addressOf(top_, family, wide.offset), Align(wide.bytes));
    markTested(words);
    for (const Access& part : wide.parts) {
      Instruction* narrow = copyOf(part);
      IRBuilder<> builder(narrow);
      const int64_t at = part.offset - wide.offset;
      Value* bits = nullptr;
      if (part.bytes > kWordBytes) {
        bits = builder.CreateShuffleVector(
            words, to_vector(seq<int>(at / kWordBytes, (at + part.bytes) / kWordBytes)));
      } else {
        bits = builder.CreateExtractElement(words, at / kWordBytes);
        bits = builder.CreateTrunc(builder.CreateLShr(bits, 8 * (at % kWordBytes)),
                                   builder.getIntNTy(8 * part.bytes));
      }
      narrow->replaceAllUsesWith(builder.CreateBitCast(bits, narrow->getType()));
      narrow->eraseFromParent();
    }
  }

  void store(const Family& family, const WideAccess& wide) {
    IRBuilder<> builder(copyOf(std::ranges::max(wide.parts, {}, &Access::position)));
    FixedVectorType* type = typeOf(builder, wide.bytes);
    SmallVector<Value*> words(type->getNumElements(),
                              Constant::getNullValue(type->getElementType()));
    for (const Access& part : wide.parts) {
      const int64_t at = part.offset - wide.offset;
      // One part that is poison must not spoil its neighbours.
      Value* value = builder.CreateFreeze(cast<StoreInst>(copyOf(part))->getValueOperand());
      FixedVectorType* partType = typeOf(builder, part.bytes);
      value = builder.CreateBitCast(value, partType);
      for (const unsigned index : seq(partType->getNumElements())) {
        Value*& word = words[at / kWordBytes + index];
        Value* bits =
            builder.CreateZExt(builder.CreateExtractElement(value, index), word->getType());
        word = builder.CreateOr(builder.CreateShl(bits, 8 * (at % kWordBytes)), word);
      }
    }
    Value* whole = PoisonValue::get(type);
    for (const auto [index, word] : enumerate(words))
      whole = builder.CreateInsertElement(whole, word, index);
    markTested(builder.CreateAlignedStore(whole, addressOf(builder, family, wide.offset),
                                          Align(wide.bytes)));
    for (const Access& part : wide.parts) copyOf(part)->eraseFromParent();
  }

  IRBuilder<> top_;
  ValueToValueMapTy& copies_;
};

bool isArithmetic(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return !instruction.isTerminator() && !instruction.mayReadOrWriteMemory() &&
         !instruction.mayHaveSideEffects() && (call == nullptr || !call->isConvergent());
}

bool storesInGroupMemory(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return store != nullptr && store->isSimple() && store->getPointerAddressSpace() == kGroupSpace;
}

// Arithmetic on what was loaded goes into each version too, so that the join holds few values. So
// do stores into a tile, whose neighbours could not be merged across the join.
Instruction* endOf(const Run& run) {
  Instruction* end = run.last->getNextNode();
  while (isArithmetic(*end) || storesInGroupMemory(*end)) end = end->getNextNode();
  return end;
}

bool loadsMuch(const Run& run) {
  int64_t bytes = 0;
  for (const Family& family : run.families) {
    for (const Access& access : family.accesses) bytes += family.isStore ? 0 : access.bytes;
  }
  return bytes >= kManyBytes;
}

void addVersion(const Run& run) {
  Value* fails = needsOriginal(run);
  BasicBlock* before = run.first->getParent();
  BasicBlock* after = before->splitBasicBlock(endOf(run));
  BasicBlock* original = before->splitBasicBlock(run.first);
  ValueToValueMapTy copies;
  BasicBlock* copy = CloneBasicBlock(original, copies, "", before->getParent());
  copy->moveAfter(before);
  remapInstructionsInBlocks({copy}, copies);
  before->getTerminator()->eraseFromParent();
  BranchInst::Create(original, copy, fails, before)
      ->setMetadata(LLVMContext::MD_prof,
                    MDBuilder(copy->getContext()).createUnlikelyBranchWeights());

  for (Instruction& instruction : *original) {
    if (!instruction.isUsedOutsideOfBlock(original)) continue;
    PHINode* joined = PHINode::Create(instruction.getType(), 2, "", after->begin());
    instruction.replaceUsesOutsideBlock(joined, original);
    joined->addIncoming(&instruction, original);
    joined->addIncoming(copies[&instruction], copy);
  }
  Batcher(*copy, copies).rewrite(run);
}

}  // namespace

int64_t mostBytesInFlight(const Function& kernel) {
  return mostThreadsOf(kernel) > kLargeGroup ? 96 : 192;
}

// The last run of the kernel goes first, since a join replaces values that later runs name.
void batchAccesses(Function& kernel) {
  const LikelyAlignment alignment(kernel);
  std::vector<Run> runs;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel))
    std::ranges::move(findRuns(*block, alignment, mostBytesInFlight(kernel)),
                      std::back_inserter(runs));
  // Without this the assembler saves registers, and puts each load just before its use. Products
  // of matrices need those registers for more threads.
  if (any_of(runs, loadsMuch) && mostThreadsOf(kernel) <= kLargeGroup &&
      none_of(instructions(kernel), isMatrixInstruction))
    leaveRoomForBlocks(kernel, 1);
  for (const Run& run : reverse(runs)) addVersion(run);
}

}  // namespace ingot::compiler::nvptx
