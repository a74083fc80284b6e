#include "compiler/nvptx/memory/prefetch.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <set>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/memory/address_terms.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

// Threads that load more than this fill the bus by themselves.
constexpr uint64_t kMaxBytesPerThread = 16;
constexpr int64_t kCacheLineBytes = 128;
constexpr unsigned kMaxDepth = 12;

// How a value differs between a thread and its counterpart in a later group, from least to most.
enum class Change { None, Computable, Unknown };

bool isGroupX(const Value* value) {
  return opOf(value) == Op::GroupInGrid && selectorOf(*cast<CallInst>(value)) == 0;
}

class Changes {
 public:
  Change of(const Value* value, unsigned depth = 0) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr) return Change::None;
    if (isGroupX(value)) return Change::Computable;
    if (const auto found = known_.find(value); found != known_.end()) return found->second;
    const Change change = depth < kMaxDepth ? derive(*instruction, depth) : Change::Unknown;
    return known_[value] = change;
  }

 private:
  Change derive(const Instruction& instruction, unsigned depth) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    const bool isPure = !instruction.mayReadOrWriteMemory() && !isa<PHINode>(instruction);
    if (!isPure && (load == nullptr || load->getPointerAddressSpace() != kDeviceSpace)) {
      return Change::Unknown;
    }
    Change change = Change::None;
    for (const Value* operand : instruction.operands()) {
      change = std::max(change, of(operand, depth + 1));
    }
    const bool canRepeat = isPure && isSafeToSpeculativelyExecute(&instruction);
    return change == Change::None || canRepeat ? change : Change::Unknown;
  }

  DenseMap<const Value*, Change> known_;
};

// A branch's condition, and the value that it must have.
using Guard = std::pair<Value*, bool>;

// The loads of one block, and what decides whether another group's thread gets there.
struct Site {
  SmallVector<LoadInst*> loads;
  SmallVector<Guard> guards;
};

std::optional<SmallVector<Guard>> guardsOf(BasicBlock* block, const DominatorTree& dominators,
                                           const PostDominatorTree& postDominators,
                                           Changes& changes) {
  SmallVector<Guard> guards;
  for (;;) {
    BasicBlock* dominator = dominators.getNode(block)->getIDom()->getBlock();
    if (dominator->isEntryBlock()) return guards;
    if (!postDominators.dominates(block, dominator)) {
      const auto* branch = dyn_cast<BranchInst>(dominator->getTerminator());
      if (branch == nullptr || block->getSinglePredecessor() == nullptr ||
          changes.of(branch->getCondition()) == Change::Unknown) {
        return std::nullopt;
      }
      guards.emplace_back(branch->getCondition(), branch->getSuccessor(0) == block);
    }
    block = dominator;
  }
}

SmallVector<Site> findSites(Function& kernel, Changes& changes) {
  const DominatorTree dominators(kernel);
  const PostDominatorTree postDominators(kernel);
  const LoopInfo loops(dominators);

  SmallVector<Site> sites;
  uint64_t bytes = 0;
  for (BasicBlock& block : drop_begin(kernel)) {
    if (loops.getLoopFor(&block) != nullptr || !dominators.isReachableFromEntry(&block)) continue;
    Site site;
    for (Instruction& instruction : block) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (load != nullptr && load->isSimple() && load->getPointerAddressSpace() == kDeviceSpace &&
          changes.of(load->getPointerOperand()) == Change::Computable) {
        site.loads.push_back(load);
        bytes += kernel.getDataLayout().getTypeStoreSize(load->getType());
      }
    }
    if (site.loads.empty()) continue;
    if (auto guards = guardsOf(&block, dominators, postDominators, changes)) {
      site.guards = std::move(*guards);
      sites.push_back(std::move(site));
    }
  }
  if (bytes > kMaxBytesPerThread) sites.clear();
  return sites;
}

// Builds what a value will be in the later group.
Value* repeatFor(Value* laterGroup, Value* value, IRBuilder<>& builder, Changes& changes,
                 DenseMap<Value*, Value*>& built) {
  if (isGroupX(value)) return laterGroup;
  if (changes.of(value) == Change::None) return value;
  if (Value* known = built.lookup(value)) return known;
  Instruction* copy = cast<Instruction>(value)->clone();
  for (Use& operand : copy->operands()) {
    operand = repeatFor(laterGroup, operand, builder, changes, built);
  }
  return built[value] = builder.Insert(copy);
}

// Every generation has the instruction, but LLVM's intrinsic for it demands sm_90.
void emitPrefetch(IRBuilder<>& builder, Value* address) {
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty()}, false);
  CallInst* call = builder.CreateCall(
      InlineAsm::get(type, "prefetch.global.L2 [$0];", "l", /*hasSideEffects=*/true),
      builder.CreatePtrToInt(address, builder.getInt64Ty()));
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
}

// Just after the loads, unless that would part stores that could be one.
Instruction* placeFor(const Site& site) {
  const auto isDeviceStore = [](const Instruction& instruction) {
    return isa<StoreInst>(instruction) && getLoadStoreAddressSpace(&instruction) == kDeviceSpace;
  };
  Instruction* next = site.loads.back()->getNextNode();
  BasicBlock& block = *next->getParent();
  return std::any_of(block.begin(), next->getIterator(), isDeviceStore) ? block.getTerminator()
                                                                        : next;
}

void prefetchAt(const Site& site, Value* distance, Changes& changes) {
  Instruction* next = placeFor(site);
  IRBuilder<> builder(next);
  Value* x = builder.getInt32(0);
  Value* group = emitOp(builder, Op::GroupInGrid, x);
  Value* laterGroup = builder.CreateAdd(group, distance);
  DenseMap<Value*, Value*> built;
  const auto later = [&](Value* value) {
    return repeatFor(laterGroup, value, builder, changes, built);
  };

  // The last group is left out, as it may have fewer threads.
  Value* groupsLeft = builder.CreateSub(emitOp(builder, Op::GridGroups, x), group);
  Value* wanted =
      builder.CreateICmpUGT(groupsLeft, builder.CreateAdd(distance, builder.getInt32(1)));
  for (const auto& [condition, expected] : reverse(site.guards)) {
    Value* holds = later(condition);
    wanted = builder.CreateLogicalAnd(wanted, expected ? holds : builder.CreateNot(holds));
  }
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(wanted, next, false));

  // The fields of one small value share a cache line.
  std::set<std::pair<AddressTerms::Key, int64_t>> lines;
  for (LoadInst* load : site.loads) {
    const AddressTerms terms = termsOf(load->getPointerOperand(), load->getDataLayout());
    if (!lines.emplace(terms.key, terms.offset / kCacheLineBytes).second) continue;
    emitPrefetch(builder, later(load->getPointerOperand()));
  }
}

}  // namespace

void prefetchForLaterGroups(Function& kernel, Value* distance) {
  Changes changes;
  for (const Site& site : findSites(kernel, changes)) prefetchAt(site, distance, changes);
}

}  // namespace ingot::compiler::nvptx
