#include "compiler/nvptx/matrix/tiles.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/lane_order.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr int64_t kElementBytes = 2;
constexpr int64_t kLineAlignment = 16;

// Enough for the distance between any two places in threadgroup memory.
constexpr unsigned kAddressBits = 16;
static_assert(abi::kMaxGroupMemory <= 1 << (kAddressBits - 1));

struct Element {
  LoadInst* load;
  int64_t offset;
};

std::optional<Element> loadedElement(Value* value, const BasicBlock& block) {
  uint64_t index = 0;
  for (Value* inner = nullptr; match(value, m_FPExt(m_Value(inner))) ||
                               match(value, m_ExtractElt(m_Value(inner), m_ConstantInt(index)));)
    value = inner;
  auto* load = dyn_cast<LoadInst>(value);
  if (load == nullptr || load->getParent() != &block || !load->isSimple() ||
      load->getPointerAddressSpace() != kGroupSpace)
    return std::nullopt;
  return Element{load, static_cast<int64_t>(index * load->getType()->getScalarSizeInBits() / 8)};
}

bool mayChangeGroupMemory(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction))
    return store->getPointerAddressSpace() != kDeviceSpace;
  // Another lane's store would be in the same instructions, which all lanes are running.
  if (match(&instruction, m_Intrinsic<Intrinsic::nvvm_bar_warp_sync>())) return false;
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call != nullptr && call->onlyAccessesInaccessibleMemory()) return false;
  return instruction.mayWriteToMemory();
}

// Whether each lane is at its place in a matrix whose rows and columns are so many bytes apart.
bool isMatrix(const LanePattern& pattern, int64_t rowBytes, int64_t columnBytes) {
  return all_of(seq(kLanes), [&](unsigned lane) {
    const int64_t place = hardwareLane(LaneOrder::TensorCore, lane);
    return pattern.leader[lane] == 0 &&
           pattern.offset[lane] == place / 4 * rowBytes + place % 4 * 2 * columnBytes;
  });
}

// Neighbouring tiles are found by constant differences, which LLVM hides when it turns
// `(x & 64) + 48` into `x | 48`.
Function& withPlainSums(Function& kernel) {
  restoreSums(kernel);
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    Value* value = nullptr;
    const APInt* bits = nullptr;
    if (!match(&instruction, m_Or(m_Value(value), m_APInt(bits)))) continue;
    IRBuilder<> builder(&instruction);
    const APInt kept = ~(*bits | computeKnownBits(value, kernel.getDataLayout()).Zero);
    instruction.replaceAllUsesWith(builder.CreateAdd(builder.CreateAnd(value, kept),
                                                     instruction.getOperand(1), "", true, true));
    instruction.eraseFromParent();
  }
  return kernel;
}

class AtFirstLane : public SCEVRewriteVisitor<AtFirstLane> {
 public:
  AtFirstLane(ScalarEvolution& evolution, const LanePatterns& patterns)
      : SCEVRewriteVisitor(evolution), patterns_(patterns) {}

  const SCEV* visitUnknown(const SCEVUnknown* unknown) {
    const LanePattern* pattern = patterns_.find(unknown->getValue());
    if (pattern == nullptr || !unknown->getType()->isIntegerTy(pattern->knownBits)) return unknown;
    return SE.getConstant(unknown->getType(), pattern->known[0]);
  }

 private:
  const LanePatterns& patterns_;
};

}  // namespace

TileFinder::TileFinder(Function& kernel)
    : facts_(withPlainSums(kernel)), patterns_(kernel, facts_.uniformity) {
  unsigned epoch = 0;
  for (const BasicBlock& block : kernel) {
    for (const Instruction& instruction : block) {
      if (instruction.isTerminator() || mayChangeGroupMemory(instruction)) ++epoch;
      if (isa<LoadInst>(instruction)) epochs_[&instruction] = epoch;
    }
  }
}

// The low bits are all that tells places in threadgroup memory apart, and unlike the whole address
// they are a plain sum whatever widths it was computed in.
const SCEV* TileFinder::lowBitsAtFirstLane(const SCEV* value) {
  ScalarEvolution& evolution = facts_.evolution;
  Type* low = Type::getIntNTy(evolution.getContext(), kAddressBits);
  if (const SCEV* known = lowBits_.lookup(value)) return known;
  const auto compute = [&]() -> const SCEV* {
    const auto isWide = [&](const SCEV* part) {
      return evolution.getTypeSizeInBits(part->getType()) >= kAddressBits;
    };
    if (isa<SCEVIntegralCastExpr, SCEVAddExpr, SCEVMulExpr, SCEVAddRecExpr>(value) &&
        isWide(value) && all_of(value->operands(), isWide)) {
      auto parts = map_to_vector(value->operands(),
                                 [&](const SCEV* part) { return lowBitsAtFirstLane(part); });
      if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(value))
        return evolution.getAddRecExpr(parts, recurrence->getLoop(), SCEV::FlagAnyWrap);
      return isa<SCEVMulExpr>(value) ? evolution.getMulExpr(parts) : evolution.getAddExpr(parts);
    }
    if (value->getType()->isPointerTy()) return evolution.getPtrToIntExpr(value, low);
    return evolution.getTruncateOrZeroExtend(AtFirstLane(evolution, patterns_).visit(value), low);
  };
  const SCEV* computed = compute();
  return lowBits_[value] = computed;
}

const SCEV* TileFinder::placeOf(Value* pointer) {
  return lowBitsAtFirstLane(facts_.evolution.getSCEV(pointer));
}

std::optional<int64_t> TileFinder::distance(Value* from, Value* to) {
  const auto* difference =
      dyn_cast<SCEVConstant>(facts_.evolution.getMinusSCEV(placeOf(to), placeOf(from)));
  if (difference == nullptr) return std::nullopt;
  return difference->getAPInt().getSExtValue();
}

// No test is made at run time, so the pattern may assume only what any valid address gives.
bool TileFinder::hasReliablePattern(const Value* value) const {
  SmallSetVector<const Value*, 16> values;
  values.insert(value);
  for (size_t next = 0; next < values.size(); ++next) {
    const LanePattern* pattern = patterns_.find(values[next]);
    if (pattern == nullptr || !pattern->isConditional) continue;
    const auto* widening = dyn_cast<CastInst>(values[next]);
    if (pattern->assumesNoWrap &&
        (widening == nullptr || widening->getSrcTy()->getIntegerBitWidth() < kAddressBits))
      return false;
    values.insert_range(cast<User>(values[next])->operand_values());
  }
  return patterns_.find(value) != nullptr;
}

bool TileFinder::startsAligned(Value* pointer, int64_t offset) {
  ScalarEvolution& evolution = facts_.evolution;
  const SCEV* start =
      evolution.getAddExpr(placeOf(pointer), evolution.getConstant(APInt(kAddressBits, offset)));
  return evolution.getMinTrailingZeros(start) >= Log2_64(kLineAlignment);
}

std::optional<Tile> TileFinder::find(ElementPair elements, const BasicBlock& block) {
  const auto first = loadedElement(elements.first, block);
  const auto second = loadedElement(elements.second, block);
  if (!first || !second || epochs_[first->load] != epochs_[second->load]) return std::nullopt;
  Value* pointer = first->load->getPointerOperand();
  Value* next = second->load->getPointerOperand();
  if (!hasReliablePattern(pointer) || !hasReliablePattern(next)) return std::nullopt;
  const auto apart = distance(pointer, next);
  if (!apart) return std::nullopt;

  const LanePattern& pattern = *patterns_.find(pointer);
  const int64_t columnBytes = *apart + second->offset - first->offset;
  constexpr unsigned kLaneOfSecondRow = 2;
  const int64_t rowBytes = pattern.offset[kLaneOfSecondRow];
  Tile tile{.anchor = pointer,
            .offset = first->offset,
            .rowBytes = rowBytes,
            .columnBytes = columnBytes,
            .element = first->load->getType()->getScalarType(),
            .lastLoad = first->load->comesBefore(second->load) ? second->load : first->load,
            .epoch = epochs_[first->load]};
  if (!isMatrix(pattern, rowBytes, columnBytes) ||
      !isMatrix(*patterns_.find(next), rowBytes, columnBytes) ||
      second->load->getType()->getScalarType() != tile.element)
    return std::nullopt;
  tile.hasAlignedLines =
      tile.element->is16bitFPTy() && (rowBytes == kElementBytes || columnBytes == kElementBytes) &&
      tile.lineBytes() % kLineAlignment == 0 && startsAligned(pointer, tile.offset);

  auto& anchors = anchors_[{tile.epoch, rowBytes, columnBytes}];
  for (Value* anchor : anchors) {
    const auto fromAnchor = distance(anchor, pointer);
    if (!fromAnchor || !facts_.dominators.dominates(anchor, tile.lastLoad)) continue;
    tile.anchor = anchor;
    tile.offset += *fromAnchor;
    return tile;
  }
  anchors.push_back(pointer);
  return tile;
}

}  // namespace ingot::compiler::nvptx
