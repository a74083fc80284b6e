#include "compiler/nvptx/memory/tile_copies.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/memory/address_terms.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr StringLiteral kZeros = "ingot.zeros";
constexpr int64_t kChunkBytes = 16;
constexpr int64_t kLongestCopy = 128;

int64_t bytesOf(const Instruction& access) {
  return static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
}

std::pair<Value*, int64_t> baseAndOffsetOf(LoadInst& load) {
  int64_t offset = 0;
  Value* base =
      GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  return {base, offset};
}

bool areNeighbours(Instruction& first, Instruction& second) {
  const AddressTerms low = termsOf(getLoadStorePointerOperand(&first), first.getDataLayout());
  const AddressTerms high = termsOf(getLoadStorePointerOperand(&second), first.getDataLayout());
  return low.key == high.key && low.offset + bytesOf(first) == high.offset && low.assumed.empty() &&
         high.assumed.empty();
}

LoadInst* asDeviceLoad(Value* value) {
  auto* load = dyn_cast<LoadInst>(value);
  return load != nullptr && load->isSimple() && load->getPointerAddressSpace() == kDeviceSpace
             ? load
             : nullptr;
}

Constant* zerosOf(Module& module) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), kLongestCopy);
  return module.getOrInsertGlobal(kZeros, type, [&] {
    auto* zeros = new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage,
                                     Constant::getNullValue(type), kZeros, nullptr,
                                     GlobalValue::NotThreadLocal, kDeviceSpace);
    zeros->setAlignment(Align(kChunkBytes));
    return zeros;
  });
}

// If all that the block does is to load from just after one pointer, gives that pointer.
Value* onlySourceOf(BasicBlock& block) {
  Value* source = nullptr;
  for (Instruction& instruction : make_range(block.begin(), block.getTerminator()->getIterator())) {
    if (isa<GetElementPtrInst>(instruction)) continue;
    LoadInst* load = asDeviceLoad(&instruction);
    if (load == nullptr) return nullptr;
    const auto [base, offset] = baseAndOffsetOf(*load);
    if ((source != nullptr && base != source) || offset < 0 ||
        offset > kLongestCopy - bytesOf(*load) ||
        commonAlignment(Align(kChunkBytes), offset) < load->getAlign())
      return nullptr;
    source = base;
  }
  const auto* made = dyn_cast_or_null<Instruction>(source);
  return made != nullptr && made->getParent() != &block ? source : nullptr;
}

// Removes the branch that ends `test`, if it chooses between loads and zeros.
bool loadUnconditionally(BasicBlock& test, BasicBlock& loads, const Loop& loop) {
  auto* branch = dyn_cast<BranchInst>(test.getTerminator());
  BasicBlock* join = loads.getSingleSuccessor();
  if (branch == nullptr || !branch->isConditional() || isa<Constant>(branch->getCondition()) ||
      !loop.isLoopInvariant(branch->getCondition()) || loads.getSinglePredecessor() != &test ||
      join == nullptr || join == loop.getHeader() || !is_contained(successors(&test), join) ||
      !join->hasNPredecessors(2))
    return false;
  Value* source = onlySourceOf(loads);
  const auto isLoadOrZero = [&](PHINode& phi) {
    const LoadInst* load = asDeviceLoad(phi.getIncomingValueForBlock(&loads));
    return load != nullptr && load->getParent() == &loads &&
           match(phi.getIncomingValueForBlock(&test), m_Zero());
  };
  if (source == nullptr || !all_of(join->phis(), isLoadOrZero)) return false;

  IRBuilder<> builder(branch);
  std::array<Value*, 2> choices{source, zerosOf(*test.getModule())};
  if (branch->getSuccessor(0) == join) std::swap(choices[0], choices[1]);
  Value* chosen = builder.CreateSelect(branch->getCondition(), choices[0], choices[1]);
  for (PHINode& phi : make_early_inc_range(join->phis())) {
    auto* load = cast<LoadInst>(phi.getIncomingValueForBlock(&loads));
    phi.replaceAllUsesWith(builder.CreateAlignedLoad(
        load->getType(),
        builder.CreatePtrAdd(chosen, builder.getInt64(baseAndOffsetOf(*load).second)),
        load->getAlign()));
    phi.eraseFromParent();
  }
  builder.CreateBr(join);
  branch->eraseFromParent();
  DeleteDeadBlock(&loads);
  MergeBlockIntoPredecessor(join);
  return true;
}

LoadInst* movedBy(StoreInst& store) {
  LoadInst* load = asDeviceLoad(store.getValueOperand());
  return store.isSimple() && store.getPointerAddressSpace() == kGroupSpace && load != nullptr &&
                 load->hasOneUse() && load->getParent() == store.getParent()
             ? load
             : nullptr;
}

void replaceByCopy(ArrayRef<StoreInst*> stores) {
  if (stores.empty()) return;
  StoreInst* first = stores.front();
  LoadInst* load = movedBy(*first);
  int64_t bytes = 0;
  for (const StoreInst* store : stores) bytes += bytesOf(*store);
  if (bytes % kChunkBytes != 0 || bytes > kLongestCopy) return;
  IRBuilder<>(stores.back())
      .CreateMemCpy(first->getPointerOperand(), first->getAlign(), load->getPointerOperand(),
                    load->getAlign(), bytes);
  for (StoreInst* store : stores) {
    LoadInst* moved = movedBy(*store);
    store->eraseFromParent();
    moved->eraseFromParent();
  }
}

// A copy reads later than its loads did, so nothing but threadgroup memory is written in between.
void mergeMoves(BasicBlock& block) {
  SmallVector<SmallVector<StoreInst*>> runs(1);
  SmallPtrSet<const Value*, 32> fresh;
  for (Instruction& instruction : block) {
    if (asDeviceLoad(&instruction) != nullptr) {
      fresh.insert(&instruction);
      continue;
    }
    if (!instruction.mayReadOrWriteMemory()) continue;
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || !fresh.contains(movedBy(*store))) {
      fresh.clear();
      runs.emplace_back();
      continue;
    }
    StoreInst* last = runs.back().empty() ? nullptr : runs.back().back();
    if (last != nullptr &&
        !(areNeighbours(*last, *store) && areNeighbours(*movedBy(*last), *movedBy(*store))))
      runs.emplace_back();
    runs.back().push_back(store);
  }
  for_each(runs, replaceByCopy);
}

}  // namespace

void formTileCopies(Function& entry) {
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    // Each join becomes part of the header, whose end may then be the next such branch.
    BasicBlock& header = *loop->getHeader();
    const auto unguards = [&](BasicBlock* next) {
      return loadUnconditionally(header, *next, *loop);
    };
    while (any_of(to_vector(successors(&header)), unguards)) {
    }
    if (is_contained(successors(&header), &header)) mergeMoves(header);
  }
}

bool pointsToZeros(const Value* pointer) {
  return isa<GlobalVariable>(pointer) && pointer->getName() == kZeros;
}

}  // namespace ingot::compiler::nvptx
