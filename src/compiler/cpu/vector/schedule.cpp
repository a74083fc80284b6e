#include "compiler/cpu/vector/schedule.hpp"

#include <llvm/ADT/PostOrderIterator.h>

#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

Schedule::Schedule(const DominatorTree& dominators, const LoopInfo& loops,
                   const Uniformity& uniformity)
    : dominators_(dominators), loops_(loops), uniformity_(uniformity) {
  orderBlocks();
  reconverges_.resize(steps_.size());
  for (unsigned step = 1; step < steps_.size(); ++step) {
    reconverges_[step] =
        !loops_.isLoopHeader(steps_[step].block) && allLanesArrive(dominatorInSameLoop(step), step);
  }
  earlyExits_.resize(steps_.size());
  while (findWaitingLanes()) {
  }
  for (unsigned step = 1; step < steps_.size(); ++step) {
    steps_[step].maskOwner = findMaskOwner(step);
  }
}

bool Schedule::diverges(unsigned step) const {
  const BasicBlock& block = *steps_[step].block;
  return uniformity_.isDivergentBranch(block) && block.getUniqueSuccessor() == nullptr;
}

unsigned Schedule::next(unsigned from, ArrayRef<unsigned> targets) const {
  const std::set<unsigned>& waiting = steps_[from].waiting;
  unsigned earliest = waiting.empty() ? steps_.size() : *waiting.begin();
  for (const unsigned target : targets) {
    if (target > from) earliest = std::min(earliest, target);
  }
  return earliest;
}

// Walks the dominator tree, with each loop's exits hung from its header, after the loop's body.
void Schedule::orderBlocks() {
  BasicBlock* entry = dominators_.getRoot();
  DenseMap<BasicBlock*, SmallVector<BasicBlock*>> inside;
  DenseMap<BasicBlock*, SmallVector<BasicBlock*>> afterLoop;
  for (BasicBlock* block : post_order(entry)) {
    if (block == entry) continue;
    BasicBlock* parent = dominators_[block]->getIDom()->getBlock();
    const Loop* left = nullptr;
    for (const Loop* loop = loops_.getLoopFor(parent); loop != nullptr && !loop->contains(block);
         loop = loop->getParentLoop()) {
      left = loop;
    }
    (left != nullptr ? afterLoop[left->getHeader()] : inside[parent]).push_back(block);
  }

  SmallVector<BasicBlock*> stack{entry};
  while (!stack.empty()) {
    BasicBlock* block = stack.pop_back_val();
    indices_[block] = steps_.size();
    steps_.push_back({.block = block});
    append_range(stack, afterLoop[block]);
    append_range(stack, inside[block]);
  }
}

unsigned Schedule::dominatorInSameLoop(unsigned step) const {
  const Loop* loop = loops_.getLoopFor(steps_[step].block);
  const DomTreeNode* node = dominators_[steps_[step].block]->getIDom();
  while (loops_.getLoopFor(node->getBlock()) != loop) node = node->getIDom();
  return indexOf(node->getBlock());
}

bool Schedule::allLanesArrive(unsigned from, unsigned to) const {
  DenseSet<unsigned> seen{to};
  SmallVector<unsigned> work{from};
  while (!work.empty()) {
    for (const BasicBlock* successor : successors(steps_[work.pop_back_val()].block)) {
      const unsigned step = indexOf(successor);
      if (step <= from || step > to) return false;
      if (seen.insert(step).second) work.push_back(step);
    }
  }
  return true;
}

// One pass in order. Returns whether it found new early exits, which need another pass.
bool Schedule::findWaitingLanes() {
  for (Step& step : steps_) step = {.block = step.block};
  bool again = false;
  for (unsigned index = 0; index < steps_.size(); ++index) {
    Step& step = steps_[index];
    step.waiting.insert(earlyExits_[index].begin(), earlyExits_[index].end());
    if (step.waiting.empty() || reconverges_[index]) step.mayBeEmpty = false;
    if (step.mayBeEmpty) leave(index, {}, false);

    SmallVector<unsigned, 2> targets;
    for (const BasicBlock* successor : successors(step.block))
      targets.push_back(indexOf(successor));
    if (diverges(index)) {
      again |= leave(index, targets, false);
    } else {
      for (const unsigned target : targets) again |= leave(index, target, true);
    }
  }
  return again;
}

// Passes on who waits where. `isCertain` says that some lane does go to the one target.
bool Schedule::leave(unsigned from, ArrayRef<unsigned> targets, bool isCertain) {
  std::set<unsigned> waiting = steps_[from].waiting;
  std::optional<unsigned> header;
  for (const unsigned target : targets) {
    if (target > from) {
      waiting.insert(target);
    } else {
      header = target;
    }
  }

  bool foundEarlyExit = false;
  if (header) {
    SmallVector<BasicBlock*> exits;
    loops_.getLoopFor(steps_[*header].block)->getExitBlocks(exits);
    for (const BasicBlock* exit : exits) {
      if (waiting.contains(indexOf(exit))) {
        foundEarlyExit |= earlyExits_[*header].insert(indexOf(exit)).second;
      }
    }
    if (isCertain) return foundEarlyExit;
  }

  checkInvariant(!waiting.empty(), "a branch that may leave its loop has a later block to go to");
  const unsigned following = *waiting.begin();
  steps_[following].waiting.insert(std::next(waiting.begin()), waiting.end());
  if (!isCertain || following != targets.front()) steps_[following].mayBeEmpty = true;
  return foundEarlyExit;
}

unsigned Schedule::findMaskOwner(unsigned step) const {
  BasicBlock* block = steps_[step].block;
  if (reconverges_[step]) return steps_[dominatorInSameLoop(step)].maskOwner;
  if (loops_.isLoopHeader(block)) {
    const unsigned preheader = indexOf(loops_.getLoopFor(block)->getLoopPreheader());
    return earlyExits_[step].empty() ? steps_[preheader].maskOwner : step;
  }

  const unsigned owner = steps_[indexOf(*pred_begin(block))].maskOwner;
  const Loop* ownersLoop = loops_.getLoopFor(steps_[owner].block);
  const bool lanesStayTogether = all_of(predecessors(block), [&](const BasicBlock* from) {
    return !diverges(indexOf(from)) && steps_[indexOf(from)].maskOwner == owner;
  });
  return lanesStayTogether && (ownersLoop == nullptr || ownersLoop->contains(block)) ? owner : step;
}

}  // namespace ingot::compiler
