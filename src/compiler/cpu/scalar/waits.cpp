#include "compiler/cpu/scalar/waits.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/checked_pointer.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/loop_facts.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// It is more than the rounds in which all of a SIMD-group's lanes take a lock.
constexpr uint32_t kRoundsBetweenYields = 128;

// Null unless the instruction is an atomic or volatile access.
Value* sharedAddressOf(Instruction& instruction) {
  if (!instruction.isAtomic() && !instruction.isVolatile()) return nullptr;
  Value* address = isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)
                       ? instruction.getOperand(0)
                       : getLoadStorePointerOperand(&instruction);
  const auto checked = address != nullptr ? CheckedPointer::of(address) : std::nullopt;
  return checked ? (*checked)[CheckedPointer::kPointer] : address;
}

bool isSharedRead(Instruction& instruction) {
  return !isa<StoreInst>(instruction) && sharedAddressOf(instruction) != nullptr;
}

bool isSharedWrite(Instruction& instruction) {
  return !isa<LoadInst>(instruction) && sharedAddressOf(instruction) != nullptr;
}

// Whether what it expects is what some earlier access found there.
bool isLockFree(AtomicCmpXchgInst& exchange, const Loop& loop) {
  SmallSetVector<Value*, 8> sources;
  sources.insert(exchange.getCompareOperand());
  bool isRefreshed = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    auto* source = dyn_cast<Instruction>(sources[i]);
    if (source == nullptr || !loop.contains(source)) continue;
    if (isa<PHINode, BitCastInst, ExtractValueInst, SelectInst, FreezeInst>(source))
      sources.insert_range(source->operand_values());
    isRefreshed |= isSharedRead(*source);
  }
  return isRefreshed;
}

// The reads on which the end of the loop depends.
SmallVector<Instruction*> pollsOf(const Loop& loop, ScalarEvolution& evolution) {
  SmallSetVector<Value*, 16> causes;
  for (BasicBlock* block : loop.blocks()) {
    if (loop.isLoopExiting(block)) causes.insert(block->getTerminator());
  }
  SmallVector<Instruction*> polls;
  bool followsEveryChoice = false;
  for (size_t i = 0; i < causes.size(); ++i) {
    auto* cause = dyn_cast<Instruction>(causes[i]);
    if (cause == nullptr || !loop.contains(cause)) continue;
    if (isSharedRead(*cause)) {
      auto* exchange = dyn_cast<AtomicCmpXchgInst>(cause);
      const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(sharedAddressOf(*cause)));
      if ((exchange == nullptr || !isLockFree(*exchange, loop)) &&
          (walk == nullptr || walk->getLoop() != &loop)) {
        polls.push_back(cause);
      }
      continue;
    }
    causes.insert_range(cause->operand_values());
    // A value that comes through a join or through memory may depend on any branch or store.
    const bool isChosen = (isa<PHINode>(cause) && cause->getParent() != loop.getHeader()) ||
                          (isa<LoadInst>(cause) && getLoadStoreAddressSpace(cause) != kDeviceSpace);
    if (!isChosen || std::exchange(followsEveryChoice, true)) continue;
    for (BasicBlock* block : loop.blocks()) {
      for (Instruction& instruction : *block) {
        if (instruction.isTerminator() || isa<StoreInst>(instruction)) causes.insert(&instruction);
      }
    }
  }
  return polls;
}

SmallVector<BasicBlock*> headersOfPollingLoops(Function& kernel, bool onlyAtFixedAddresses) {
  if (none_of(instructions(kernel), isSharedRead)) return {};
  LoopFacts facts(kernel);
  SmallVector<BasicBlock*> headers;
  for (const Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (any_of(pollsOf(*loop, facts.evolution), [&](Instruction* poll) {
          const SCEV* address = facts.evolution.getSCEV(sharedAddressOf(*poll));
          return !onlyAtFixedAddresses || facts.evolution.isLoopInvariant(address, loop);
        })) {
      headers.push_back(loop->getHeader());
    }
  }
  return headers;
}

bool isMeeting(const Instruction& instruction) {
  const auto op = opOf(&instruction);
  return op && isCollective(*op) && op != Op::Yield;
}

// The blocks that come after the loop in one round of the loop around it, as far as `goesOn` says.
SmallSetVector<BasicBlock*, 16> blocksAfter(const Loop& loop,
                                            function_ref<bool(BasicBlock&)> goesOn) {
  const Loop* outer = loop.getParentLoop();
  SmallSetVector<BasicBlock*, 16> blocks;
  const auto leave = [&](BasicBlock* from) {
    for (BasicBlock* next : successors(from)) {
      if (!loop.contains(next) &&
          (outer == nullptr || (outer->contains(next) && next != outer->getHeader()))) {
        blocks.insert(next);
      }
    }
  };
  for_each(loop.blocks(), leave);
  for (size_t visited = 0; visited < blocks.size();) {
    BasicBlock* block = blocks[visited++];
    if (goesOn(*block)) leave(block);
  }
  return blocks;
}

// The instruction before which the loop should go round, or null if it should stay as it is.
Instruction* endOfCriticalSection(const Loop& loop, const LoopInfo& loops,
                                  const DominatorTree& dominators) {
  const PostDominatorTree postDominators(*loop.getHeader()->getParent());
  BasicBlock* last = loop.getHeader();
  DenseMap<BasicBlock*, Instruction*> lastWrites;
  blocksAfter(loop, [&](BasicBlock& block) {
    for (Instruction& instruction : block) {
      if (isMeeting(instruction)) return false;
      if (!isSharedWrite(instruction) || last == nullptr) continue;
      lastWrites[&block] = &instruction;
      last = postDominators.findNearestCommonDominator(last, &block);
    }
    return true;
  });
  if (lastWrites.empty()) return nullptr;
  while (last != nullptr && loops.getLoopFor(last) != loop.getParentLoop())
    last = postDominators.getNode(last)->getIDom()->getBlock();
  if (last == nullptr || !dominators.dominates(loop.getHeader(), last)) return nullptr;

  Instruction* write = lastWrites.lookup(last);
  bool hasMeeting = false;
  const auto section = blocksAfter(loop, [&](BasicBlock& block) {
    hasMeeting |= &block != last && any_of(block, isMeeting);
    return &block != last;
  });
  if (hasMeeting || !section.contains(last)) return nullptr;
  return write != nullptr ? write->getNextNode() : &*last->getFirstNonPHIIt();
}

// Gives a variable to each value that no longer reaches all its uses, and then takes them away.
void repairValues(Function& kernel, SmallVector<AllocaInst*> variables) {
  DominatorTree dominators(kernel);
  SmallVector<Instruction*> cutOff;
  for (Instruction& value : instructions(kernel)) {
    if (any_of(value.uses(), [&](const Use& use) { return !dominators.dominates(&value, use); }))
      cutOff.push_back(&value);
  }
  for (Instruction* value : cutOff) variables.push_back(DemoteRegToStack(*value));
  erase(variables, nullptr);
  PromoteMemToReg(variables, dominators);
}

void enclose(BasicBlock& header) {
  Function& kernel = *header.getParent();
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  const Loop& loop = *loops.getLoopFor(&header);
  Instruction* end = endOfCriticalSection(loop, loops, dominators);
  if (end == nullptr) return;

  SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  // The copies for a phi must happen only on the way round, and not on the way out.
  BasicBlock* again = SplitBlockPredecessors(&header, latches, ".again");
  SmallVector<AllocaInst*> variables;
  for (PHINode& phi : make_early_inc_range(header.phis()))
    variables.push_back(DemotePHIToStack(&phi));

  BasicBlock* section = end->getParent();
  BasicBlock* after = section->splitBasicBlock(end, "unlocked");
  IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "retry", &kernel, after));
  PHINode* hasLost = builder.CreatePHI(builder.getInt1Ty(), 2);
  builder.CreateCondBr(hasLost, &header, after);
  for (BasicBlock* from : {again, section}) {
    from->getTerminator()->setSuccessor(0, hasLost->getParent());
    hasLost->addIncoming(builder.getInt1(from == again), from);
  }
  repairValues(kernel, std::move(variables));
}

}  // namespace

// Later loops go first, so that a lock within another's section stays a loop within the other.
void encloseCriticalSections(Function& kernel) {
  const auto headers = headersOfPollingLoops(kernel, /*onlyAtFixedAddresses=*/true);
  for (BasicBlock* block : to_vector(post_order(&kernel))) {
    if (is_contained(headers, block)) enclose(*block);
  }
}

bool yieldWhilePolling(Function& kernel) {
  const auto headers = headersOfPollingLoops(kernel, /*onlyAtFixedAddresses=*/false);
  for (BasicBlock* header : headers) {
    const DominatorTree dominators(kernel);
    IRBuilder<> builder(header, header->begin());
    PHINode* rounds = builder.CreatePHI(builder.getInt32Ty(), 2);
    builder.SetInsertPoint(header->getFirstNonPHIIt());
    Value* next = builder.CreateAdd(rounds, builder.getInt32(1));
    for (BasicBlock* from : predecessors(header))
      rounds->addIncoming(dominators.dominates(header, from) ? next : builder.getInt32(0), from);
    Value* isDue = builder.CreateIsNull(builder.CreateAnd(next, kRoundsBetweenYields - 1));
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(isDue, builder.GetInsertPoint(), /*Unreachable=*/false,
                                  MDBuilder(kernel.getContext()).createUnlikelyBranchWeights()));
    emitOp(builder, Op::Yield);
  }
  return !headers.empty();
}

}  // namespace ingot::compiler
