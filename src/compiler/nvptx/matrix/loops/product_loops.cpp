#include "compiler/nvptx/matrix/loops/product_loops.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <bit>
#include <variant>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/matrix/loops/arrival.hpp"
#include "compiler/nvptx/matrix/loops/group_product.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

// Fewer share too little, and a shorter product does not repay the start of a pipeline.
constexpr unsigned kFewestWarps = 4;
constexpr uint64_t kLeastDepth = 2 * kPanelDepth;

constexpr uint64_t kMostDepth = 1 << 30;
constexpr unsigned kWidestRead = 4;  // In floats.
constexpr unsigned kColumnBits = 16;

// Two such blocks leave each thread 128 registers, which hold its sums and its addresses.
constexpr unsigned kMostThreadsOfTwoBlocks = 256;
constexpr unsigned kMostSumsOfTwoBlocks = 64;

// What is known before anything changes, and what has been computed in the nest's preheader.
struct Plan {
  BasicBlock* preheader;
  BasicBlock* exit;
  GroupProduct product;
  Panel::Source left;
  Panel::Source right;
  Value* isFit;
  SmallVector<Value*> initialSums;
  // Each of the exit's phis takes a sum, by its index, or a value that is known beforehand.
  SmallVector<std::variant<size_t, Value*>> results;
};

// Warps that wait for one another through memory might never come to a new barrier.
bool mayWaitOnMemory(const Function& entry, const LoopInfo& loops) {
  return any_of(instructions(entry), [&](const Instruction& instruction) {
    if (loops.getLoopFor(instruction.getParent()) == nullptr) return false;
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr) return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
    return !load->isSimple() && !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
  });
}

bool isWholeElements(const Polynomial& bytes) {
  return all_of(bytes.terms(), [](const auto& term) { return term.second[0] % 2 == 0; });
}

class Planner {
 public:
  Planner(Function& entry, LoopFacts& facts, uint32_t capability)
      : entry_(entry),
        facts_(facts),
        capability_(capability),
        uniformity_(entry, Uniformity::Among::Threads),
        divergent_(divergentBlocks(entry, uniformity_)),
        numbers_(entry) {}

  // This only adds to the nest's preheader, so the analyses still hold.
  std::optional<Plan> plan(const SumNest& nest) {
    ScalarEvolution& evolution = facts_.evolution;
    BasicBlock* preheader = nest.outer->getLoopPreheader();
    NestAlgebra algebra(*nest.outer, facts_.loops, evolution, uniformity_, numbers_);
    const bool isDouble = nest.inner != nest.outer;
    const uint64_t innerTrips = isDouble ? evolution.getSmallConstantTripCount(nest.inner) : 1;
    if (innerTrips == 0 || algebra.repeats() == nullptr) return std::nullopt;
    Polynomial iteration = algebra.counterOf(*nest.outer) * Polynomial(innerTrips);
    if (isDouble) iteration = iteration + algebra.counterOf(*nest.inner);

    auto product = asGroupProduct(nest, iteration, algebra, numbers_);
    if (!product || !canStage(product->shape, entry_, capability_) ||
        !isWholeElements(product->left.lineBytes) || !isWholeElements(product->right.lineBytes))
      return std::nullopt;
    const uint64_t outerDepth = innerTrips * product->depth;
    const uint64_t mostTrips = evolution.getSmallConstantMaxTripCount(nest.outer);
    const auto arrival = Arrival::at(*preheader, facts_, uniformity_, divergent_);
    if (!arrival || (mostTrips != 0 && mostTrips < divideCeil(kLeastDepth, outerDepth)))
      return std::nullopt;

    Plan plan{.preheader = preheader, .exit = nest.outer->getExitBlock(), .product = *product};
    if (!planResults(plan, nest, algebra)) return std::nullopt;
    IRBuilder<> builder(preheader->getTerminator());
    Value* count =
        builder.CreateZExtOrTrunc(algebra.build(algebra.repeats()), builder.getInt64Ty());
    Value* depth =
        builder.CreateTrunc(builder.CreateMul(builder.CreateAdd(count, builder.getInt64(1)),
                                              builder.getInt64(outerDepth)),
                            builder.getInt32Ty());
    const auto source = [&](const GroupProduct::Factor& factor, unsigned width) -> Panel::Source {
      return {builder.CreateIntToPtr(algebra.build(factor.start), builder.getPtrTy(kDeviceSpace)),
              builder.CreateAShr(algebra.build(factor.lineBytes), 1), builder.getInt32(width),
              depth};
    };
    plan.left = source(product->left, product->shape.rows);
    plan.right = source(product->right, product->shape.columns);
    plan.isFit =
        builder.CreateAnd({builder.CreateICmpULT(count, builder.getInt64(kMostDepth / outerDepth)),
                           algebra.buildNothingWraps(), canStage(builder, plan.left, plan.right),
                           arrival->buildIsOfAll(builder, numbers_.threads() / abi::kSimdWidth)});
    return plan;
  }

 private:
  bool planResults(Plan& plan, const SumNest& nest, NestAlgebra& algebra) {
    ScalarEvolution& evolution = facts_.evolution;
    SmallVector<Value*> sums;
    for (const SumChain& chain : nest.chains) {
      append_range(plan.initialSums, chain.initial);
      append_range(sums, chain.result);
    }
    for (PHINode& phi : plan.exit->phis()) {
      Value* value = withinLoop(&phi);
      if (auto* sum = find(sums, value); sum != sums.end()) {
        plan.results.emplace_back(static_cast<size_t>(sum - sums.begin()));
        continue;
      }
      if (!evolution.isSCEVable(value->getType())) return false;
      const SCEV* last = evolution.getSCEVAtScope(value, nest.outer->getParentLoop());
      if (!algebra.canBuild(last)) return false;
      plan.results.emplace_back(algebra.build(last));
    }
    return true;
  }

  Function& entry_;
  LoopFacts& facts_;
  uint32_t capability_;
  Uniformity uniformity_;
  BlockSet divergent_;
  ThreadNumbers numbers_;
};

// A thread finds its row and its column in a table.
WantedSums wantedSums(IRBuilder<>& builder, const GroupProduct& product) {
  unsigned columns = kWidestRead;
  const auto places = map_to_vector(product.threads, [&](Place place) -> uint32_t {
    columns |= place.column;
    return place.row << kColumnBits | place.column;
  });
  Constant* numbers = ConstantDataArray::get(builder.getContext(), places);
  auto* table = new GlobalVariable(*builder.GetInsertBlock()->getModule(), numbers->getType(), true,
                                   GlobalValue::PrivateLinkage, numbers, "places", nullptr,
                                   GlobalValue::NotThreadLocal, kDeviceSpace);
  Type* word = builder.getInt32Ty();
  Value* own = builder.CreateLoad(word, builder.CreateGEP(word, table, threadIndex(builder)));
  return {builder.CreateLShr(own, kColumnBits), builder.CreateAnd(own, (1U << kColumnBits) - 1),
          1U << std::countr_zero(columns), product.offsets};
}

// Other plans may hold the exit's phis, which therefore stay where they are.
void carryOut(const Plan& plan, Function& entry, uint32_t capability) {
  Instruction* jump = plan.preheader->getTerminator();
  BasicBlock* header = jump->getSuccessor(0);
  BasicBlock* staged = BasicBlock::Create(entry.getContext(), "staged", &entry, header);
  IRBuilder<> builder(jump);
  builder.CreateCondBr(plan.isFit, staged, header);
  builder.SetInsertPoint(staged);
  jump->eraseFromParent();

  const WantedSums wanted = wantedSums(builder, plan.product);
  Registers sums =
      stageProduct(builder, entry, capability, plan.product.shape, plan.left, plan.right, wanted);
  for (auto [sum, initial] : zip(sums, plan.initialSums)) {
    if (!isa<Constant>(initial) || !cast<Constant>(initial)->isZeroValue())
      sum = builder.CreateFAdd(initial, sum);
  }
  builder.CreateBr(plan.exit);
  for (auto [phi, result] : zip(plan.exit->phis(), plan.results)) {
    const size_t* index = std::get_if<size_t>(&result);
    phi.addIncoming(index != nullptr ? sums[*index] : std::get<Value*>(result),
                    builder.GetInsertBlock());
  }
  // The original loop would take all the registers that it can get.
  if (mostThreadsOf(entry) <= kMostThreadsOfTwoBlocks && sums.size() <= kMostSumsOfTwoBlocks)
    leaveRoomForBlocks(entry, 2);
}

}  // namespace

void stageProductLoops(Function& entry, uint32_t capability) {
  if (!hasWholeWarps(entry) || mostThreadsOf(entry) < uint64_t{kFewestWarps} * abi::kSimdWidth)
    return;
  LoopFacts facts(entry);
  if (mayWaitOnMemory(entry, facts.loops)) return;
  std::optional<Planner> planner;
  std::vector<Plan> plans;
  for (Loop* inner : facts.loops.getLoopsInPreorder()) {
    for (Loop* outer : {inner->getParentLoop(), inner}) {
      const auto nest = outer != nullptr ? asSumNest(*outer, *inner) : std::nullopt;
      if (!nest) continue;
      if (!planner) planner.emplace(entry, facts, capability);
      if (auto plan = planner->plan(*nest)) {
        plans.push_back(std::move(*plan));
        break;
      }
    }
  }
  for (const Plan& plan : plans) carryOut(plan, entry, capability);
}

}  // namespace ingot::compiler::nvptx
