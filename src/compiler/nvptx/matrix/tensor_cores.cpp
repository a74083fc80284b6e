#include "compiler/nvptx/matrix/tensor_cores.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/matrix/fragments.hpp"
#include "compiler/nvptx/matrix/instructions.hpp"
#include "compiler/nvptx/matrix/narrow_operands.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

enum Operand : unsigned { kLeft = 0, kRight = 2, kSum = 4 };

ElementPair operandOf(const CallInst* multiply, Operand operand) {
  return {multiply->getArgOperand(operand), multiply->getArgOperand(operand + 1)};
}

// The multiply whose result this one adds to, if nothing else reads that result.
const Value* predecessorOf(const CallInst& multiply) {
  const auto [first, second] = operandOf(&multiply, kSum);
  Value* previous = nullptr;
  const bool follows = match(first, m_OneUse(m_ExtractValue<0>(m_Value(previous)))) &&
                       match(second, m_OneUse(m_ExtractValue<1>(m_Specific(previous)))) &&
                       previous->hasNUses(2);
  return follows ? previous : nullptr;
}

// Multiplies of which each adds to the one before.
using Chain = SmallVector<CallInst*>;

// The one or two chains that make the 16 rows of an mma.
struct Rows {
  SmallVector<const Chain*, 2> chains;
  Registers sums;
};

// The work of one mma, which can run where the last of its multiplies was.
struct Step {
  Rows* rows;
  size_t first;
  size_t depth;
  Instruction* position;
};

std::vector<Rows> pairUp(ArrayRef<Chain> chains) {
  std::vector<Rows> pairs;
  std::map<SmallVector<ElementPair>, size_t> unpaired;
  for (const Chain& chain : chains) {
    const auto [found, isNew] = unpaired.try_emplace(
        map_to_vector(chain, [](CallInst* multiply) { return operandOf(multiply, kRight); }),
        pairs.size());
    Rows& rows = isNew ? pairs.emplace_back() : pairs[found->second];
    if (!isNew) unpaired.erase(found);
    rows.chains.push_back(&chain);
    const auto [first, second] = operandOf(chain.front(), kSum);
    rows.sums.append({first, second});
  }
  return pairs;
}

std::vector<Step> stepsInOrder(std::vector<Rows>& pairs) {
  std::vector<Step> steps;
  for (Rows& rows : pairs) {
    const size_t length = rows.chains.front()->size();
    for (size_t first = 0; first < length; first += 2) {
      const size_t depth = std::min<size_t>(2, length - first);
      CallInst* upper = (*rows.chains.front())[first + depth - 1];
      CallInst* lower = (*rows.chains.back())[first + depth - 1];
      steps.push_back({&rows, first, depth, upper->comesBefore(lower) ? lower : upper});
    }
  }
  sort(steps, [](const Step& a, const Step& b) { return a.position->comesBefore(b.position); });
  return steps;
}

void emit(const Step& step, const Type& element, Fragments& fragments) {
  IRBuilder<> builder(step.position);
  Rows& rows = *step.rows;
  Value* zero = ConstantFP::getZero(builder.getFloatTy());
  SmallVector<ElementPair> left;
  SmallVector<ElementPair> right;
  for (const size_t k : seq(step.first, step.first + step.depth)) {
    for (const Chain* chain : rows.chains) left.push_back(operandOf((*chain)[k], kLeft));
    if (rows.chains.size() == 1) left.emplace_back(zero, zero);
    right.push_back(operandOf((*rows.chains.front())[k], kRight));
  }
  if (rows.chains.size() == 1) rows.sums = {rows.sums[0], rows.sums[1], zero, zero};
  if (element.isFloatTy()) {
    const auto leftParts = fragments.fetchParts(builder, Side::Left, left);
    const auto rightParts = fragments.fetchParts(builder, Side::Right, right);
    rows.sums = multiplyParts(builder, leftParts, rightParts, rows.sums);
    return;
  }
  const Registers leftFragments = fragments.fetch(builder, Side::Left, left);
  const Registers rightFragments = fragments.fetch(builder, Side::Right, right);
  rows.sums = multiplyFragments(builder, element, leftFragments, rightFragments, rows.sums);
}

// Gathers a block's multiplies into chains for as long as nothing needs a result.
class Batcher {
 public:
  explicit Batcher(TileFinder& tiles) : tiles_(tiles) {}

  void visit(Instruction& instruction) {
    const auto isPending = [&](const Value* value) { return pending_.contains(value); };
    if (opOf(&instruction) == Op::MatrixMultiply) {
      auto& multiply = cast<CallInst>(instruction);
      Type* narrow = narrowFactorType(multiply);
      return add(multiply, narrow != nullptr ? narrow : Type::getFloatTy(multiply.getContext()));
    }
    if (instruction.isTerminator()) return flush(instruction);
    if (none_of(instruction.operand_values(), isPending)) return;
    if (instruction.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&instruction))
      return flush(instruction);
    deferred_.push_back(&instruction);
    pending_.insert(&instruction);
  }

 private:
  void add(CallInst& multiply, Type* element) {
    const Value* previous = predecessorOf(multiply);
    Chain* chain = find_if(chains_, [&](const Chain& each) { return each.back() == previous; });
    const unsigned independent = chain != chains_.end() ? kSum : multiply.arg_size();
    const auto isPending = [&](unsigned i) { return pending_.contains(multiply.getArgOperand(i)); };
    if (element != element_ || any_of(seq(independent), isPending)) {
      flush(multiply);
      chain = chains_.end();
    }
    element_ = element;
    (chain != chains_.end() ? *chain : chains_.emplace_back()).push_back(&multiply);
    pending_.insert(&multiply);
  }

  void flush(Instruction& before) {
    if (chains_.empty()) return;
    Fragments& fragments = fragments_.try_emplace(element_, tiles_, element_).first->second;
    std::vector<Rows> pairs = pairUp(chains_);
    for (const Step& step : stepsInOrder(pairs)) emit(step, *element_, fragments);

    IRBuilder<> builder(&before);
    for (const Rows& rows : pairs) {
      for (const auto [half, chain] : enumerate(rows.chains)) {
        Value* result = PoisonValue::get(chain->back()->getType());
        for (const unsigned i : {0, 1})
          result = builder.CreateInsertValue(result, rows.sums[2 * half + i], i);
        // The earlier results were only read by the later multiplies.
        for (CallInst* multiply : *chain) {
          multiply->replaceAllUsesWith(result);
          multiply->eraseFromParent();
        }
      }
    }
    for (Instruction* instruction : deferred_) instruction->moveBefore(before.getIterator());
    chains_.clear();
    deferred_.clear();
    pending_.clear();
  }

  TileFinder& tiles_;
  std::map<Type*, Fragments> fragments_;
  Type* element_ = nullptr;
  SmallVector<Chain> chains_;
  SmallVector<Instruction*> deferred_;  // What is computed from results that are still to come.
  DenseSet<const Value*> pending_;      // Those, and the multiplies.
};

}  // namespace

void multiplyOnTensorCores(Function& kernel) {
  TileFinder tiles(kernel);
  for (BasicBlock& block : kernel) {
    Batcher batcher(tiles);
    for (Instruction* instruction : to_vector(make_pointer_range(block)))
      batcher.visit(*instruction);
  }
}

}  // namespace ingot::compiler::nvptx
