#include "compiler/cpu/vector/vectorize.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/cpu/remarks.hpp"
#include "compiler/cpu/vector/arithmetic.hpp"
#include "compiler/cpu/vector/checks.hpp"
#include "compiler/cpu/vector/collectives.hpp"
#include "compiler/cpu/vector/copies.hpp"
#include "compiler/cpu/vector/lane_loop.hpp"
#include "compiler/cpu/vector/memory.hpp"
#include "compiler/cpu/vector/schedule.hpp"
#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// A gather is quickest as an instruction or two for each lane, and far shorter as a loop. This many
// accesses take the long form, from the most deeply nested outwards.
constexpr size_t kMostUnrolledGathers = 12;
// Beside a loop of this many instructions, what lies outside all loops takes little of the time.
constexpr size_t kLongLoop = 80;

size_t sizeOf(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return size;
}

// Lanes that take an edge leave their mask and their phi values in variables of the target block,
// which reads them when its turn comes.
class Vectorizer {
 public:
  Vectorizer(Function& source, Function& target)
      : guards_(takeGuards(source)),
        facts_(source),
        patterns_(source, facts_.uniformity),
        schedule_(facts_.dominators, facts_.loops, facts_.uniformity),
        groups_(findAccessGroups(source, facts_, guards_)),
        builder_(target, facts_.uniformity, patterns_) {
    for (const AccessGroup& group : groups_) {
      for (const Access& member : group.members) groupOf_[member.instruction] = &group;
    }
    for (const Guard& guard : guards_.values()) absorbed_.insert(&guard.check.call());
    findCopies();
    chooseCompactGroups();
    remarkOnGathers();
  }

  void run(Value* entryMask) {
    for (const Schedule::Step& step : schedule_.steps()) {
      blocks_.push_back(
          {builder_.newBlock(step.block->getName()), variable(builder_.getInt32Ty())});
      builder_.CreateStore(blocks_.size() == 1 ? entryMask : builder_.getInt32(0),
                           blocks_.back().arrivals);
      for (PHINode& phi : step.block->phis()) {
        phis_[&phi] = variable(builder_.isUniform(&phi) ? phi.getType() : wideType(phi.getType()));
      }
    }
    builder_.CreateBr(blocks_.front().start);

    for (const auto [index, step] : enumerate(schedule_.steps())) {
      enter(index);
      if (index == 0) blocks_[0].mask = entryMask;
      builder_.setMask(blocks_[step.maskOwner].mask);
      for (Instruction& instruction :
           make_range(step.block->getFirstNonPHIIt(), std::prev(step.block->end()))) {
        emit(instruction);
      }
      leave(index);
    }
    DominatorTree dominators(*builder_.GetInsertBlock()->getParent());
    PromoteMemToReg(variables_, dominators);
  }

 private:
  struct MaskedBlock {
    BasicBlock* start;
    AllocaInst* arrivals;
    Value* mask = nullptr;
  };

  void findCopies() {
    for (const AccessGroup& stores : groups_) {
      const auto copy =
          findCopy(stores, [&](const Instruction* access) { return groupOf_.lookup(access); });
      if (!copy || (!isGather(builder_, stores) && !isGather(builder_, *copy->loads))) continue;
      copies_[stores.anchor] = *copy;
      for (const auto [load, store] : zip(copy->loads->members, stores.members)) {
        absorbed_.insert_range(std::array<const Value*, 3>{
            load.instruction, store.instruction->getOperand(0), store.instruction});
      }
    }
  }

  void chooseCompactGroups() {
    const auto depthOf = [&](const AccessGroup* group) {
      return facts_.loops.getLoopDepth(group->anchor->getParent());
    };
    const bool hasLongLoops =
        any_of(facts_.loops, [](const Loop* loop) { return sizeOf(*loop) >= kLongLoop; });
    SmallVector<const AccessGroup*> gathers;
    for (const AccessGroup& group : groups_) {
      if (absorbed_.contains(group.anchor) || !isGather(builder_, group)) continue;
      if (hasLongLoops && depthOf(&group) == 0) {
        compactGroups_.insert(&group);
      } else {
        gathers.push_back(&group);
      }
    }
    std::ranges::sort(gathers, std::greater(),
                      [&](const AccessGroup* group) { return std::pair(depthOf(group), group); });
    compactGroups_.insert_range(
        drop_begin(gathers, std::min(gathers.size(), kMostUnrolledGathers)));
  }

  AllocaInst* variable(Type* type) { return variables_.emplace_back(builder_.CreateAlloca(type)); }

  // Reads a variable and resets it, so that its value is not kept alive round an enclosing loop.
  Value* take(AllocaInst* variable, Value* reset) {
    Value* value = builder_.CreateLoad(variable->getAllocatedType(), variable);
    builder_.CreateStore(reset, variable);
    return value;
  }

  void enter(unsigned index) {
    const Schedule::Step& step = schedule_.steps()[index];
    MaskedBlock& block = blocks_[index];
    builder_.SetInsertPoint(block.start);
    block.mask = take(block.arrivals, builder_.getInt32(0));
    for (PHINode& phi : step.block->phis()) {
      AllocaInst* incoming = phis_[&phi];
      builder_.define(&phi, take(incoming, UndefValue::get(incoming->getAllocatedType())));
    }
    if (!step.mayBeEmpty) return;
    BasicBlock* body = builder_.newBlock(step.block->getName() + ".run");
    builder_.CreateCondBr(builder_.CreateIsNotNull(block.mask), body, nextBlock(index, {}));
    builder_.SetInsertPoint(body);
  }

  void takeLineOf(const Instruction& source) {
    if (source.getDebugLoc()) builder_.SetCurrentDebugLocation(source.getDebugLoc());
  }

  void remarkOnGathers() {
    for (const AccessGroup& group : groups_) {
      if (!isGather(builder_, group)) continue;
      addRemark(*group.anchor, isa<StoreInst>(group.anchor) ? abi::Remark::Kind::Scatter
                                                            : abi::Remark::Kind::Gather);
    }
  }

  void emit(Instruction& source) {
    takeLineOf(source);
    if (const auto copy = copies_.find(&source); copy != copies_.end())
      return widenCopy(builder_, copy->second);
    const auto op = opOf(&source);
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&source);
    if (op == Op::SimdBarrier || builder_.pattern(&source) != nullptr ||
        absorbed_.contains(&source) ||
        (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic() && source.use_empty())) {
      return;
    }
    if (const AccessGroup* group = groupOf_.lookup(&source)) {
      if (group->anchor == &source)
        widenAccessGroup(builder_, *group, compactGroups_.contains(group));
    } else if (const auto check = CheckedPointer::of(&source)) {
      builder_.define(&source, widenCheckedPointer(builder_, *check));
    } else if (op == Op::Observe) {
      widenObservation(builder_, cast<CallInst>(source));
    } else if (op == Op::Never) {
      builder_.define(&source, builder_.getFalse());
    } else if (op && op != Op::Barrier && op != Op::Yield) {
      builder_.define(&source, widenCollective(builder_, cast<CallInst>(source)));
    } else if (builder_.isUniform(&source)) {
      builder_.define(&source, builder_.insertCopy(
                                   source, [&](Value* value) { return builder_.scalar(value); }));
    } else if (Value* vector = widenArithmetic(builder_, source)) {
      builder_.define(&source, vector);
    } else if (!widenSharedAccess(builder_, source) && !widenUnlockedUpdate(builder_, source)) {
      if (!runsOneLane(&source)) addRemark(source, abi::Remark::Kind::LaneByLane);
      builder_.define(&source, runLaneByLane(builder_, source));
    }
  }

  BasicBlock* nextBlock(unsigned from, ArrayRef<unsigned> targets) const {
    const unsigned next = schedule_.next(from, targets);
    checkInvariant(next < blocks_.size(), "lanes that have not returned wait at a later block");
    return blocks_[next].start;
  }

  void leave(unsigned index) {
    takeLineOf(*schedule_.steps()[index].block->getTerminator());
    auto* branch = dyn_cast<BranchInst>(schedule_.steps()[index].block->getTerminator());
    if (branch == nullptr) {
      checkInvariant(succ_empty(schedule_.steps()[index].block),
                     "every block ends in a branch or a return");
      builder_.CreateRetVoid();
    } else if (schedule_.diverges(index)) {
      split(index, *branch);
    } else if (branch->getParent()->getUniqueSuccessor() != nullptr) {
      moveAllLanes(index, branch->getSuccessor(0));
    } else {
      const std::array sides{builder_.newBlock("then"), builder_.newBlock("else")};
      builder_.CreateCondBr(builder_.scalar(branch->getCondition()), sides[0], sides[1]);
      for (const auto [which, side] : enumerate(sides)) {
        builder_.SetInsertPoint(side);
        moveAllLanes(index, branch->getSuccessor(which));
      }
    }
  }

  void moveAllLanes(unsigned from, BasicBlock* successor) {
    const unsigned to = schedule_.indexOf(successor);
    send(from, to, builder_.mask());
    builder_.CreateBr(to <= from ? blocks_[to].start : nextBlock(from, to));
  }

  void split(unsigned from, BranchInst& branch) {
    Value* taken =
        builder_.CreateAnd(builder_.toMask(builder_.wide(branch.getCondition())), builder_.mask());
    const std::array masks{taken, builder_.CreateXor(taken, builder_.mask())};
    const std::array targets{schedule_.indexOf(branch.getSuccessor(0)),
                             schedule_.indexOf(branch.getSuccessor(1))};
    for (const auto [to, mask] : zip(targets, masks)) sendIfAny(from, to, mask);
    for (const auto [to, mask] : zip(targets, masks)) {
      if (to > from) continue;
      BasicBlock* done = builder_.newBlock("loop.done");
      builder_.CreateCondBr(builder_.CreateIsNotNull(mask), blocks_[to].start, done);
      builder_.SetInsertPoint(done);
    }
    builder_.CreateBr(nextBlock(from, targets));
  }

  // Where other lanes may already wait, a uniform phi must not be overwritten by no lanes at all.
  // The test also spares a loop the blends on its exit in the iterations that no lane leaves.
  void sendIfAny(unsigned from, unsigned to, Value* mask) {
    const bool isTested = schedule_.steps()[from].waiting.contains(to) &&
                          !schedule_.steps()[to].block->phis().empty();
    builder_.choose(
        isTested ? builder_.CreateIsNull(mask) : builder_.getFalse(),
        [] { return LaneBuilder::Values(); },
        [&] {
          send(from, to, mask);
          return LaneBuilder::Values();
        });
  }

  void send(unsigned from, unsigned to, Value* mask) {
    const Schedule::Step& step = schedule_.steps()[from];
    const bool joinsOthers = step.waiting.contains(to);
    const auto load = [&](AllocaInst* variable) {
      return builder_.CreateLoad(variable->getAllocatedType(), variable);
    };
    for (PHINode& phi : schedule_.steps()[to].block->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(step.block);
      if (isa<UndefValue>(incoming)) continue;
      AllocaInst* variable = phis_[&phi];
      Value* value = builder_.isUniform(&phi) ? builder_.scalar(incoming) : builder_.wide(incoming);
      if (joinsOthers && !builder_.isUniform(&phi)) {
        value = builder_.blend(builder_.toFlags(mask), value, load(variable));
      }
      builder_.CreateStore(value, variable);
    }
    AllocaInst* arrivals = blocks_[to].arrivals;
    builder_.CreateStore(joinsOthers ? builder_.CreateOr(load(arrivals), mask) : mask, arrivals);
  }

  Guards guards_;
  LoopFacts facts_;
  LanePatterns patterns_;
  Schedule schedule_;
  std::vector<AccessGroup> groups_;
  DenseMap<const Instruction*, const AccessGroup*> groupOf_;
  DenseSet<const AccessGroup*> compactGroups_;
  DenseMap<const Instruction*, Copy> copies_;  // By the anchor of their stores.
  DenseSet<const Value*> absorbed_;            // Checks and parts of copies, which others emit.
  LaneBuilder builder_;
  std::vector<MaskedBlock> blocks_;  // In the schedule's order.
  DenseMap<const PHINode*, AllocaInst*> phis_;
  SmallVector<AllocaInst*> variables_;
};

// All lanes end at one return, so that the SIMD-group goes on until the last of them is done.
void unifyExits(Function& function) {
  BasicBlock* exit = BasicBlock::Create(function.getContext(), "exit");
  for (BasicBlock& block : function) {
    if (!succ_empty(&block)) continue;
    block.getTerminator()->eraseFromParent();
    BranchInst::Create(exit, &block);
  }
  exit->insertInto(&function);
  ReturnInst::Create(function.getContext(), exit);
  if (pred_empty(exit)) exit->eraseFromParent();
}

}  // namespace

Status checkNoVectors(Function& kernel) {
  for (const Instruction& instruction : instructions(kernel)) {
    const auto isVector = [](const Value* value) { return value->getType()->isVectorTy(); };
    if (isVector(&instruction) || any_of(instruction.operand_values(), isVector)) {
      return fail(ErrorKind::Unsupported,
                  "kernel '{}' applies '{}' to a Clang vector type, which is not supported",
                  kernel.getParent()->getModuleIdentifier(), instruction.getOpcodeName());
    }
  }
  return {};
}

void vectorize(Function& source, function_ref<Value*(IRBuilderBase&)> entryMask) {
  unifyExits(source);
  restoreSums(source);

  Function* target =
      Function::Create(source.getFunctionType(), source.getLinkage(), "", source.getParent());
  target->copyAttributesFrom(&source);
  IRBuilder<> builder(BasicBlock::Create(source.getContext(), "entry", target));
  Value* mask = entryMask(builder);
  Vectorizer(source, *target).run(mask);
  target->takeName(&source);
  source.eraseFromParent();
}

}  // namespace ingot::compiler
