#include "compiler/nvptx/matrix/loops/nest_algebra.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionPatternMatch.h>

#include <cmath>

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::SCEVPatternMatch;

namespace {

// A narrower value comes from a mask, which is meant to wrap.
constexpr unsigned kNarrowestIndex = 16;

// The bound on a widened value is computed in floats, whose rounding stays far within this.
constexpr double kMargin = 0.999;

const Instruction* instructionOf(const SCEV* value) {
  const auto* opaque = dyn_cast<SCEVUnknown>(value);
  return opaque != nullptr ? dyn_cast<Instruction>(opaque->getValue()) : nullptr;
}

}  // namespace

NestAlgebra::NestAlgebra(const Loop& nest, const LoopInfo& loops, ScalarEvolution& evolution,
                         const Uniformity& uniformity, ThreadNumbers& numbers)
    : nest_(nest),
      loops_(loops),
      evolution_(evolution),
      uniformity_(uniformity),
      numbers_(numbers),
      expander_(evolution, "nest"),
      preheader_(nest.getLoopPreheader()->getTerminator()) {
  const SCEV* repeats = evolution.getBackedgeTakenCount(&nest);
  if (isa<SCEVCouldNotCompute>(repeats)) repeats = countUpToBound();
  if (repeats != nullptr && isShared(repeats)) repeats_ = repeats;
}

// LLVM does not count the steps of `k < bound; k += 32` if `k` might wrap round.
const SCEV* NestAlgebra::countUpToBound() {
  const ICmpInst* test = nest_.getLatchCmpInst();
  if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy()) return nullptr;
  const bool repeatsIfTrue =
      nest_.getLoopLatch()->getTerminator()->getSuccessor(0) == nest_.getHeader();
  CmpInst::Predicate relation = repeatsIfTrue ? test->getPredicate() : test->getInversePredicate();
  const SCEV* counter = evolution_.getSCEV(test->getOperand(0));
  const SCEV* bound = evolution_.getSCEV(test->getOperand(1));
  if (ICmpInst::isGT(relation) || ICmpInst::isGE(relation)) {
    std::swap(counter, bound);
    relation = ICmpInst::getSwappedPredicate(relation);
  }
  const SCEV* start = nullptr;
  const SCEVConstant* step = nullptr;
  if (ICmpInst::isEquality(relation) ||
      !match(counter,
             m_scev_AffineAddRec(m_SCEV(start), m_SCEVConstant(step), m_SpecificLoop(&nest_))) ||
      step->isZero())
    return nullptr;
  assumedSmall_ = {start, step, bound};
  if (!all_of(assumedSmall_, [&](const SCEV* value) { return isShared(value); })) return nullptr;
  if (ICmpInst::isLE(relation))
    bound = evolution_.getAddExpr(bound, evolution_.getOne(bound->getType()));
  return evolution_.getUDivCeilSCEV(
      evolution_.getMinusSCEV(evolution_.getUMaxExpr(bound, start), start), step);
}

const std::optional<Polynomial>& NestAlgebra::of(const SCEV* value) {
  const auto [found, isNew] = known_.try_emplace(value);
  std::optional<Polynomial>& polynomial = found->second;
  if (!isNew || evolution_.getTypeSizeInBits(value->getType()) > 64) return polynomial;
  polynomial = derive(value);
  if (!polynomial && isShared(value)) polynomial = unknown(value);
  return polynomial;
}

const std::optional<Polynomial>& NestAlgebra::addressOf(LoadInst& load) {
  return of(
      evolution_.getSCEVAtScope(load.getPointerOperand(), loops_.getLoopFor(load.getParent())));
}

std::optional<Polynomial> NestAlgebra::derive(const SCEV* value) {
  // A shared value that is cut short is an unknown of its own, as it may well wrap.
  if (isa<SCEVTruncateExpr>(value) && isShared(value)) return std::nullopt;
  SmallVector<const Polynomial*> parts;
  for (const SCEV* operand : value->operands()) {
    const std::optional<Polynomial>& part = of(operand);
    if (!part) return std::nullopt;
    parts.push_back(&*part);
  }
  const auto fold = [&](auto operation) {
    Polynomial result = *parts.front();
    for (const Polynomial* part : drop_begin(parts)) result = operation(result, *part);
    return result;
  };

  switch (value->getSCEVType()) {
    case scConstant: return Polynomial(cast<SCEVConstant>(value)->getAPInt().getSExtValue());
    case scUnknown: {
      const PerThread* numbers = numbers_.find(cast<SCEVUnknown>(value)->getValue());
      return numbers != nullptr ? std::optional(Polynomial(*numbers)) : std::nullopt;
    }
    case scAddExpr: return fold(std::plus());
    case scMulExpr: return fold(std::multiplies());
    case scTruncate:
    case scPtrToInt: return *parts[0];
    case scZeroExtend:
    case scSignExtend: return widen(*cast<SCEVCastExpr>(value));
    case scUDivExpr: {
      const auto dividend = parts[0]->asConstant();
      const auto* divisor = dyn_cast<SCEVConstant>(value->operands()[1]);
      if (!dividend || divisor == nullptr || divisor->isZero()) return std::nullopt;
      const auto mask = maskTrailingOnes<uint64_t>(divisor->getAPInt().getBitWidth());
      return Polynomial(PerThread(numbers_.threads(), [&](size_t thread) {
        return ((*dividend)[thread] & mask) / divisor->getAPInt().getZExtValue();
      }));
    }
    case scAddRecExpr: {
      const Loop& loop = *cast<SCEVAddRecExpr>(value)->getLoop();
      if (parts.size() != 2 || (!nest_.contains(&loop) && !loop.contains(&nest_)))
        return std::nullopt;
      return *parts[0] + *parts[1] * counterOf(loop);
    }
    default: return std::nullopt;
  }
}

// If no coefficient is negative, the polynomial is least at zero and grows with each unknown. It is
// then the wide value too, for as long as it stays below the narrow type's sign bit.
std::optional<Polynomial> NestAlgebra::widen(const SCEVCastExpr& cast) {
  const std::optional<Polynomial>& narrow = of(cast.getOperand());
  if (!narrow) return std::nullopt;
  const unsigned width = evolution_.getTypeSizeInBits(cast.getOperand()->getType());
  if (const auto numbers = narrow->asConstant()) {
    return Polynomial(PerThread(numbers_.threads(), [&](size_t thread) -> uint64_t {
      const uint64_t bits = (*numbers)[thread] & maskTrailingOnes<uint64_t>(width);
      return isa<SCEVSignExtendExpr>(cast) ? SignExtend64(bits, width) : bits;
    }));
  }
  const auto fits = [&](const auto& term) { return isUIntN(width - 1, term.second.most()); };
  if (width < kNarrowestIndex || !all_of(narrow->terms(), fits)) return std::nullopt;
  for (const auto& [unknowns, coefficient] : narrow->terms()) {
    uint64_t& most = widened_[width][unknowns];
    most = std::max(most, coefficient.most());
  }
  return narrow;
}

Polynomial NestAlgebra::unknown(const SCEV* value) {
  if (!is_contained(unknowns_, value)) unknowns_.push_back(value);
  return Polynomial::unknown(find(unknowns_, value) - unknowns_.begin());
}

Polynomial NestAlgebra::counterOf(const Loop& loop) {
  Type* wide = preheader_.getInt64Ty();
  return unknown(evolution_.getAddRecExpr(evolution_.getZero(wide), evolution_.getOne(wide), &loop,
                                          SCEV::FlagAnyWrap));
}

const Loop* NestAlgebra::countedBy(unsigned unknown) const {
  const auto* counter = dyn_cast<SCEVAddRecExpr>(unknowns_[unknown]);
  return counter != nullptr && nest_.contains(counter->getLoop()) ? counter->getLoop() : nullptr;
}

Polynomial NestAlgebra::inFirstIteration(const Polynomial& value) const {
  return value.without([&](unsigned unknown) { return countedBy(unknown) != nullptr; });
}

bool NestAlgebra::canBuild(const SCEV* value) const {
  // Threads may have left an earlier loop at different times, or have gone round it.
  const auto isFromOtherLoop = [&](const SCEV* part) {
    const Loop* loop = nullptr;
    if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(part)) loop = recurrence->getLoop();
    if (const Instruction* made = instructionOf(part)) loop = loops_.getLoopFor(made->getParent());
    return loop != nullptr && !loop->contains(&nest_);
  };
  return !isa<SCEVCouldNotCompute>(value) && evolution_.isLoopInvariant(value, &nest_) &&
         !SCEVExprContains(value, isFromOtherLoop) &&
         expander_.isSafeToExpandAt(value, &*preheader_.GetInsertPoint());
}

bool NestAlgebra::isShared(const SCEV* value) const {
  return canBuild(value) && !SCEVExprContains(value, [&](const SCEV* part) {
           return !uniformity_.isUniform(instructionOf(part));
         });
}

Value* NestAlgebra::build(const SCEV* value) {
  return expander_.expandCodeFor(value, value->getType(), preheader_.GetInsertPoint());
}

// As an i64. For a counter, this is its last value.
Value* NestAlgebra::buildMost(unsigned unknown) {
  const Loop* loop = countedBy(unknown);
  const SCEV* most = unknowns_[unknown];
  if (loop != nullptr) most = loop == &nest_ ? repeats_ : evolution_.getBackedgeTakenCount(loop);
  Value* value = build(most);
  return value->getType()->isPointerTy() ? preheader_.CreatePtrToInt(value, preheader_.getInt64Ty())
                                         : preheader_.CreateZExt(value, preheader_.getInt64Ty());
}

Value* NestAlgebra::build(const Polynomial& value) {
  Value* sum = preheader_.getInt64(0);
  for (const auto& [unknowns, coefficient] : value.terms()) {
    Value* term = preheader_.getInt64(coefficient[0]);
    for (const unsigned number : unknowns) term = preheader_.CreateMul(buildMost(number), term);
    sum = preheader_.CreateAdd(term, sum);
  }
  return sum;
}

Value* NestAlgebra::buildNothingWraps() {
  Type* real = preheader_.getFloatTy();
  Value* holds = preheader_.getTrue();
  for (const SCEV* value : assumedSmall_) {
    const unsigned width = evolution_.getTypeSizeInBits(value->getType());
    Value* limit = preheader_.getInt(APInt::getSignedMinValue(width).lshr(1));
    holds = preheader_.CreateAnd(preheader_.CreateICmpULT(build(value), limit), holds);
  }
  for (const auto& [width, terms] : widened_) {
    Value* bound = ConstantFP::getZero(real);
    for (const auto& [unknowns, coefficient] : terms) {
      Value* term = ConstantFP::get(real, static_cast<double>(coefficient));
      for (const unsigned number : unknowns)
        term = preheader_.CreateFMul(preheader_.CreateUIToFP(buildMost(number), real), term);
      bound = preheader_.CreateFAdd(term, bound);
    }
    Value* limit = ConstantFP::get(real, std::ldexp(kMargin, static_cast<int>(width) - 1));
    holds = preheader_.CreateAnd(preheader_.CreateFCmpOLT(bound, limit), holds);
  }
  return holds;
}

}  // namespace ingot::compiler::nvptx
