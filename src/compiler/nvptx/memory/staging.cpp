#include "compiler/nvptx/memory/staging.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <list>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/loop_facts.hpp"
#include "compiler/nvptx/divergence.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/matrix/instructions.hpp"
#include "compiler/nvptx/memory/asynchronous_copy.hpp"
#include "compiler/nvptx/memory/tile_copies.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr uint64_t kChunkBytes = 16;
constexpr uint64_t kMostChunks = 8;  // For one thread, in one iteration.
constexpr uint64_t kCacheLineBytes = 128;
constexpr size_t kLongestBody = 3000;

// With more than this for each thread, four replicas would leave room for too few groups.
constexpr uint64_t kMostBytesForLongRounds = 128;

// With so many threads on a multiprocessor, each has 128 registers. That is enough for this range
// of sums, but the assembler would take more, and so let fewer groups run at once.
constexpr uint64_t kThreadsOfManySums = 512;
constexpr int64_t kFewestOfManySums = 33;
constexpr int64_t kMostOfManySums = 64;

struct TileCopy {
  MemCpyInst* copy;
  const SCEVAddRecExpr* source;
  uint64_t chunks;
  SelectInst* choice;  // Null unless some threads copy zeros instead, in every iteration.

  // Whether the next iteration's bytes are likely to be in the same cache line.
  bool walksAlongRows() const {
    const auto* step = dyn_cast<SCEVConstant>(source->getOperand(1));
    return step != nullptr && step->getAPInt().ult(kCacheLineBytes);
  }
};

bool isBarrier(const Instruction& instruction) {
  return match(&instruction, m_Intrinsic<Intrinsic::nvvm_barrier_cta_sync_aligned_all>());
}

bool isWarpBarrier(const Instruction& instruction) {
  return match(&instruction, m_Intrinsic<Intrinsic::nvvm_bar_warp_sync>());
}

Use* addressOfGroupRead(Instruction& instruction) {
  auto* load = dyn_cast<LoadInst>(&instruction);
  if (load == nullptr) return addressOfFragments(instruction);
  return load->isSimple() && load->getPointerAddressSpace() == kGroupSpace ? &load->getOperandUse(0)
                                                                           : nullptr;
}

bool leavesMemoryAlone(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return load->isSimple() && load->getPointerAddressSpace() == kDeviceSpace;
  const auto* call = dyn_cast<CallInst>(&instruction);
  return !instruction.mayReadOrWriteMemory() ||
         (call != nullptr && call->onlyAccessesInaccessibleMemory());
}

std::optional<TileCopy> asTileCopy(MemCpyInst& copy, const Loop& loop,
                                   PredicatedScalarEvolution& evolution) {
  const uint64_t bytes = copy.getLengthInBytes().value_or(APInt()).getLimitedValue();
  if (copy.isVolatile() || copy.getSourceAddressSpace() != kDeviceSpace ||
      copy.getDestAddressSpace() != kGroupSpace || !loop.isLoopInvariant(copy.getRawDest()) ||
      bytes % kChunkBytes != 0 || !std::has_single_bit(bytes / kChunkBytes))
    return std::nullopt;
  Value* address = copy.getRawSource();
  auto* choice = dyn_cast<SelectInst>(address);
  if (choice != nullptr) {
    if (!loop.isLoopInvariant(choice->getCondition()) ||
        none_of(choice->operand_values(), pointsToZeros))
      return std::nullopt;
    address =
        pointsToZeros(choice->getTrueValue()) ? choice->getFalseValue() : choice->getTrueValue();
  }
  const SCEVAddRecExpr* source = evolution.getAsAddRec(address);
  if (source == nullptr || source->getLoop() != &loop || !source->isAffine()) return std::nullopt;
  return TileCopy{&copy, source, bytes / kChunkBytes, choice};
}

// Gives none unless they are all that the loop writes, and all its reads of tiles come after them.
SmallVector<TileCopy> findCopies(const Loop& loop, PredicatedScalarEvolution& evolution) {
  SmallVector<TileCopy> copies;
  uint64_t chunks = 0;
  bool hasRead = false;
  for (Instruction& instruction : *loop.getHeader()) {
    if (auto* copy = dyn_cast<MemCpyInst>(&instruction)) {
      const auto found = asTileCopy(*copy, loop, evolution);
      if (!found || hasRead) return {};
      copies.push_back(*found);
      chunks += found->chunks;
    } else if (addressOfGroupRead(instruction) != nullptr) {
      hasRead = true;
    } else if (!isBarrier(instruction) && !isWarpBarrier(instruction) &&
               !leavesMemoryAlone(instruction)) {
      return {};
    }
  }
  if (chunks > kMostChunks || !hasRead) return {};
  return copies;
}

// One thread's share of a round's copies.
struct Chunk {
  Value* source;       // An i64, in the first round.
  Value* step;         // From one round to the next.
  Value* destination;  // An i32, in the first half of the replicas.
  Value* bytesToRead;  // An i32 that is 0 for a chunk of zeros, or null if there are none.
};

class Pipeliner {
 public:
  Pipeliner(Loop& loop, uint32_t groupMemoryBytes)
      : body_(*loop.getHeader()),
        entry_(*body_.getParent()),
        builder_(loop.getLoopPreheader()->getTerminator()),
        bytes_(groupMemoryBytes),
        // Replicas start in different banks.
        pitch_(alignTo(groupMemoryBytes, kCacheLineBytes) + kCacheLineBytes / 2),
        roundLength_(groupMemoryBytes / mostThreadsOf(entry_) <= kMostBytesForLongRounds ? 2 : 1) {}

  uint32_t allBytes() const { return 2 * roundLength_ * pitch_; }

  bool hasManySums() const {
    const int64_t sums =
        count_if(body_.phis(), [](const PHINode& phi) { return phi.getType()->isFloatTy(); });
    return sums >= kFewestOfManySums && sums <= kMostOfManySums;
  }

  // Adds to the preheader alone, so the analyses still hold.
  void prepare(ArrayRef<TileCopy> copies, PredicatedScalarEvolution& evolution) {
    SCEVExpander expander(*evolution.getSE(), "tile");
    Instruction* end = &*builder_.GetInsertPoint();
    const auto expand = [&](const SCEV* value) {
      return expander.expandCodeFor(value, value->getType(), end);
    };
    Value* repeats = expand(evolution.getBackedgeTakenCount());
    rounds_ = builder_.CreateUDiv(repeats, ConstantInt::get(repeats->getType(), roundLength_));
    Value* bits = builder_.getInt32(0);
    for (const TileCopy& copy : copies) {
      const Chunk own{builder_.CreateFreeze(builder_.CreatePtrToInt(expand(copy.source->getStart()),
                                                                    builder_.getInt64Ty())),
                      expand(copy.source->getOperand(1)),
                      builder_.CreatePtrToInt(copy.copy->getRawDest(), builder_.getInt32Ty()),
                      bytesToRead(copy)};
      for (Value* part : {own.source, own.step, own.destination})
        bits = builder_.CreateOr(builder_.CreateTrunc(part, builder_.getInt32Ty()), bits);
      copies_.emplace_back(copy, own);
    }
    isFit_ = builder_.CreateAnd(
        {builder_.CreateIsNull(builder_.CreateAnd(bits, kChunkBytes - 1)),
         builder_.CreateICmpUGT(rounds_, ConstantInt::get(rounds_->getType(), 1)),
         builder_.CreateNot(expander.expandCodeForPredicate(&evolution.getPredicate(), end))});
  }

  void build() {
    BasicBlock* preheader = builder_.GetInsertBlock();
    BasicBlock* join = preheader->splitBasicBlock(preheader->getTerminator());
    BasicBlock* start = newBlock();
    preheader->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(preheader);
    builder_.CreateCondBr(builder_.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_red_and_aligned_all,
                                                   {builder_.getInt32(0), isFit_}),
                          start, join);
    builder_.SetInsertPoint(start);
    replicate();
    for (const auto& [copy, own] : copies_) shareOut(copy, own);
    startCopies(map_to_vector(chunks_, std::mem_fn(&Chunk::source)), builder_.getInt32(0));

    const SmallVector<Value*> results = buildRounds(join);
    barrier();
    builder_.CreateBr(join);
    for (auto [phi, result] : zip(body_.phis(), results)) {
      PHINode* initial = PHINode::Create(phi.getType(), 2, "", join->begin());
      initial->addIncoming(phi.getIncomingValueForBlock(join), preheader);
      initial->addIncoming(result, builder_.GetInsertBlock());
      phi.setIncomingValueForBlock(join, initial);
    }
  }

 private:
  BasicBlock* newBlock() { return BasicBlock::Create(entry_.getContext(), "", &entry_, &body_); }

  void barrier() {
    builder_.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder_.getInt32(0)});
  }

  Value* bytesToRead(const TileCopy& copy) {
    if (copy.choice == nullptr) return nullptr;
    const auto from = [&](Value* source) {
      return builder_.getInt32(pointsToZeros(source) ? 0 : kChunkBytes);
    };
    return builder_.CreateSelect(copy.choice->getCondition(), from(copy.choice->getTrueValue()),
                                 from(copy.choice->getFalseValue()));
  }

  // The loop may also read what it does not copy.
  void replicate() {
    Type* chunk = FixedVectorType::get(builder_.getInt32Ty(), kChunkBytes / 4);
    const uint64_t stride = mostThreadsOf(entry_) * kChunkBytes;
    Value* own = builder_.CreateMul(threadIndex(builder_), builder_.getInt32(kChunkBytes));
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* test = newBlock();
    BasicBlock* copying = newBlock();
    BasicBlock* done = newBlock();
    builder_.CreateBr(test);
    builder_.SetInsertPoint(test);
    PHINode* offset = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    builder_.CreateCondBr(builder_.CreateICmpULT(offset, builder_.getInt32(bytes_)), copying, done);
    builder_.SetInsertPoint(copying);
    Value* place = builder_.CreatePtrAdd(sharedMemoryOf(*entry_.getParent()), offset);
    Value* value = builder_.CreateAlignedLoad(chunk, place, Align(kChunkBytes));
    for (uint32_t replica = pitch_; replica < allBytes(); replica += pitch_)
      builder_.CreateAlignedStore(value, builder_.CreatePtrAdd(place, builder_.getInt32(replica)),
                                  Align(kChunkBytes));
    offset->addIncoming(own, before);
    offset->addIncoming(builder_.CreateAdd(offset, builder_.getInt32(stride)), copying);
    builder_.CreateBr(test);
    builder_.SetInsertPoint(done);
    barrier();
  }

  Value* ofLane(Value* value, Value* lane) {
    const auto word = [&](Value* bits) {
      return builder_.CreateZExt(
          shuffle(builder_, allLanes(builder_), builder_.CreateTrunc(bits, builder_.getInt32Ty()),
                  Source::Lane, lane),
          value->getType());
    };
    if (value->getType()->isIntegerTy(32)) return word(value);
    return builder_.CreateOr(builder_.CreateShl(word(builder_.CreateLShr(value, 32)), 32),
                             word(value));
  }

  // Hands a warp's chunks for one round to its lanes in the order of their likely addresses.
  void shareOut(const TileCopy& copy, const Chunk& own) {
    for (const uint64_t turn : seq(copy.chunks * roundLength_)) {
      Value* rest =
          builder_.CreateAdd(laneIndex(builder_), builder_.getInt32(turn * abi::kSimdWidth));
      const auto digit = [&](uint64_t base) {
        Value* lowest = builder_.CreateURem(rest, builder_.getInt32(base));
        rest = builder_.CreateUDiv(rest, builder_.getInt32(base));
        return lowest;
      };
      Value* offset = builder_.CreateMul(digit(copy.chunks), builder_.getInt32(kChunkBytes));
      Value* iteration = copy.walksAlongRows() ? digit(roundLength_) : nullptr;
      Value* owner = digit(abi::kSimdWidth);
      if (iteration == nullptr) iteration = rest;
      const auto widened = [&](Value* value) {
        return builder_.CreateZExt(value, builder_.getInt64Ty());
      };
      Value* ahead =
          builder_.CreateAdd(builder_.CreateMul(widened(iteration), own.step), widened(offset));
      Value* replica =
          builder_.CreateAdd(builder_.CreateMul(iteration, builder_.getInt32(pitch_)), offset);
      chunks_.push_back({builder_.CreateAdd(ofLane(own.source, owner), ahead),
                         builder_.CreateMul(own.step, builder_.getInt64(roundLength_)),
                         builder_.CreateAdd(ofLane(own.destination, owner), replica),
                         own.bytesToRead != nullptr ? ofLane(own.bytesToRead, owner) : nullptr});
    }
  }

  // These go through the first-level cache, where neighbouring groups find one another's tiles.
  void startCopies(ArrayRef<Value*> sources, Value* half) {
    for (const auto [chunk, source] : zip(chunks_, sources)) {
      startAsynchronousCopy(builder_, Caching::AllLevels,
                            builder_.CreateAdd(chunk.destination, half), source, chunk.bytesToRead);
    }
  }

  // Gives the values of the body's phis in the next iteration.
  SmallVector<Value*> copyBody(ArrayRef<Value*> phis, Value* replica) {
    ValueToValueMapTy copies;
    for (auto [phi, value] : zip(body_.phis(), phis)) copies[&phi] = value;
    for (Instruction& instruction :
         make_range(body_.getFirstNonPHIIt(), body_.getTerminator()->getIterator())) {
      if (isa<MemCpyInst>(instruction) || isBarrier(instruction) || isWarpBarrier(instruction))
        continue;
      Instruction* copy = instruction.clone();
      RemapInstruction(copy, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      if (Use* address = addressOfGroupRead(*copy)) {
        address->set(address->get()->getType()->isPointerTy()
                         ? builder_.CreatePtrAdd(*address, replica)
                         : builder_.CreateAdd(*address, replica));
      }
      copy->insertInto(builder_.GetInsertBlock(), builder_.GetInsertBlock()->end());
      copies[&instruction] = copy;
    }
    return map_to_vector(body_.phis(), [&](PHINode& phi) -> Value* {
      Value* next = phi.getIncomingValueForBlock(&body_);
      Value* copy = copies.lookup(next);
      return copy != nullptr ? copy : next;
    });
  }

  SmallVector<Value*> buildRounds(BasicBlock* join) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = newBlock();
    BasicBlock* copying = newBlock();
    BasicBlock* work = newBlock();
    BasicBlock* exit = newBlock();
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    const auto carry = [&](Value* initial) -> Value* {
      PHINode* phi = builder_.CreatePHI(initial->getType(), 2);
      phi->addIncoming(initial, before);
      return phi;
    };
    const auto passOn = [&](Value* phi, Value* next) {
      cast<PHINode>(phi)->addIncoming(next, work);
    };
    Value* left = carry(rounds_);
    Value* half = carry(builder_.getInt32(0));
    auto sources = map_to_vector(chunks_, [&](const Chunk& chunk) { return carry(chunk.source); });
    const auto phis = map_to_vector(
        body_.phis(), [&](PHINode& phi) { return carry(phi.getIncomingValueForBlock(join)); });

    builder_.CreateIntrinsic(Intrinsic::nvvm_cp_async_wait_all, {});
    barrier();
    for (auto [chunk, source] : zip(chunks_, sources)) {
      Value* next = builder_.CreateAdd(source, chunk.step);
      passOn(std::exchange(source, next), next);
    }
    Value* otherHalf = builder_.CreateSub(builder_.getInt32(allBytes() / 2), half);
    passOn(half, otherHalf);
    Value* leftAfter = builder_.CreateSub(left, ConstantInt::get(left->getType(), 1));
    passOn(left, leftAfter);
    Value* hasMore = builder_.CreateIsNotNull(leftAfter);
    builder_.CreateCondBr(hasMore, copying, work);
    builder_.SetInsertPoint(copying);
    startCopies(sources, otherHalf);
    builder_.CreateBr(work);

    builder_.SetInsertPoint(work);
    SmallVector<Value*> values = phis;
    for (const uint32_t iteration : seq(roundLength_))
      values = copyBody(values, builder_.CreateAdd(half, builder_.getInt32(iteration * pitch_)));
    for (const auto [phi, value] : zip(phis, values)) passOn(phi, value);
    builder_.CreateCondBr(hasMore, header, exit);
    builder_.SetInsertPoint(exit);
    return values;
  }

  BasicBlock& body_;
  Function& entry_;
  IRBuilder<> builder_;
  uint32_t bytes_;
  uint32_t pitch_;
  uint32_t roundLength_;  // In iterations.
  Value* rounds_ = nullptr;
  Value* isFit_ = nullptr;
  SmallVector<std::pair<TileCopy, Chunk>> copies_;  // Each with the thread's own addresses.
  SmallVector<Chunk> chunks_;
};

bool isUniform(const SCEV* value, const Uniformity& uniformity) {
  return !SCEVExprContains(value, [&](const SCEV* part) {
    const auto* unknown = dyn_cast<SCEVUnknown>(part);
    return unknown != nullptr && !uniformity.isUniform(unknown->getValue());
  });
}

}  // namespace

void pipelineTileLoops(Function& entry, uint32_t groupMemoryBytes) {
  if (!hasWholeWarps(entry)) return;
  LoopFacts facts(entry);
  const Uniformity uniformity(entry, Uniformity::Among::Threads);
  const BlockSet divergent = divergentBlocks(entry, uniformity);
  std::list<Pipeliner> pipeliners;
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    BasicBlock* body = loop->getHeader();
    if (loop->getNumBlocks() != 1 || loop->getLoopPreheader() == nullptr ||
        body->size() > kLongestBody || divergent.contains(body) ||
        uniformity.isDivergentBranch(*body) || none_of(*body, isBarrier))
      continue;
    PredicatedScalarEvolution evolution(facts.evolution, *loop);
    const SmallVector<TileCopy> copies = findCopies(*loop, evolution);
    const SCEVExpander expander(facts.evolution, "");
    const auto canExpand = [&](const SCEV* value) {
      return !isa<SCEVCouldNotCompute>(value) &&
             expander.isSafeToExpandAt(value, loop->getLoopPreheader()->getTerminator());
    };
    const auto isSteady = [&](const TileCopy& copy) {
      const SCEV* step = copy.source->getOperand(1);
      return canExpand(copy.source->getStart()) && canExpand(step) && isUniform(step, uniformity);
    };
    if (copies.empty() || !canExpand(evolution.getBackedgeTakenCount()) ||
        !all_of(copies, isSteady))
      continue;
    pipeliners.emplace_back(*loop, groupMemoryBytes).prepare(copies, evolution);
  }
  for (Pipeliner& pipeliner : pipeliners) {
    pipeliner.build();
    reserveStaging(entry, pipeliner.allBytes() - groupMemoryBytes);
    if (pipeliner.hasManySums() && mostThreadsOf(entry) < kThreadsOfManySums)
      leaveRoomForBlocks(entry, kThreadsOfManySums / mostThreadsOf(entry));
  }
}

}  // namespace ingot::compiler::nvptx
