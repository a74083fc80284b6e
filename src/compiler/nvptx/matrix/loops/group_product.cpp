#include "compiler/nvptx/matrix/loops/group_product.hpp"

#include <llvm/ADT/BitVector.h>

#include "abi/limits.hpp"
#include "compiler/nvptx/matrix/loops/origins.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr uint64_t kElementBytes = 2;
constexpr unsigned kMatrixSize = 8;

// Addresses are put in order by giving each unknown this value, which makes any stride longer than
// a line.
constexpr uint64_t kSample = 4096;

// This keeps samples from the keys that DenseMap reserves.
constexpr uint64_t kSampleRange = uint64_t{1} << 62;

// The first operands of Op::MatrixMultiply that hold each factor.
enum Side : unsigned { kLeft = 0, kRight = 2 };

// A factor is `width` rows or columns, by the terms of one iteration.
struct Cell {
  unsigned across;
  unsigned term;

  friend bool operator==(const Cell&, const Cell&) = default;
};

// One factor's elements, as the multiplies take them. Their layout is guessed from samples of their
// addresses, and then proved for each of them.
class FactorReads {
 public:
  FactorReads(NestAlgebra& algebra, ThreadNumbers& numbers)
      : algebra_(algebra), numbers_(numbers) {}

  bool collect(const SumNest& nest, Side side) {
    for (const SumChain& chain : nest.chains) {
      for (const CallInst* multiply : chain.multiplies) {
        if (!add(multiply->getArgOperand(side)) || !add(multiply->getArgOperand(side + 1)))
          return false;
      }
    }
    return true;
  }

  // Succeeds if the elements fill a rectangle, which each iteration moves on by `depth` terms.
  bool arrange(unsigned depth, const Polynomial& iteration) {
    if (samples_.size() % depth != 0) return false;
    width = samples_.size() / depth;
    const Origin& first = samples_.begin()->second;
    factor.start = algebra_.inFirstIteration(addressOf(first));
    isAlongDepth = addressOf(first) == factor.start + iteration * Polynomial(depth * kElementBytes);
    lineLength_ = isAlongDepth ? depth : width;
    if (lineLength_ == samples_.size()) return false;
    const Origin& second = std::next(samples_.begin(), lineLength_)->second;
    factor.lineBytes = algebra_.inFirstIteration(addressOf(second)) - factor.start;
    for (const auto [rank, sample] : enumerate(samples_)) ranks_[sample.first] = rank;

    const Polynomial moving =
        factor.start + iteration * Polynomial(depth) *
                           (isAlongDepth ? Polynomial(kElementBytes) : factor.lineBytes);
    return all_of(operands_,
                  [&](const auto& operand) { return isInPlace(operand.second, moving); });
  }

  // A hardware lane has two neighbours in a row of a matrix, and four lanes have a row.
  Cell at(const CallInst& multiply, Side side, size_t warp, unsigned row, unsigned column) const {
    const Read& read = operands_.find(multiply.getArgOperand(side + column % 2))
                           ->second[warp * abi::kSimdWidth + size_t{row} * 4 + column / 2];
    const unsigned rank = ranks_.at(read.sample);
    const unsigned line = rank / lineLength_;
    const unsigned inLine = rank % lineLength_;
    return isAlongDepth ? Cell{line, inLine} : Cell{inLine, line};
  }

  GroupProduct::Factor factor;
  Type* element = nullptr;
  unsigned width = 0;
  bool isAlongDepth = false;

 private:
  struct Read {
    Origin origin;
    uint64_t sample;
  };
  using Reads = SmallVector<Read, 0>;  // One for each thread.

  bool add(Value* operand) {
    const auto [found, isNew] = operands_.try_emplace(operand);
    if (!isNew) return true;
    for (const size_t thread : seq(numbers_.threads())) {
      const auto origin = findOrigin(operand, thread, numbers_);
      if (!origin || (element != nullptr && element != origin->element) || !add(*origin->load))
        return false;
      element = origin->element;
      const uint64_t sample = loads_[origin->load].samples[origin->thread] + origin->offset;
      found->second.push_back({*origin, sample});
      samples_.try_emplace(sample, *origin);
    }
    return true;
  }

  bool add(LoadInst& load) {
    if (loads_.contains(&load)) return true;
    const std::optional<Polynomial>& address = algebra_.addressOf(load);
    if (!address) return false;
    const Polynomial first = algebra_.inFirstIteration(*address);
    loads_[&load] = {*address, PerThread(numbers_.threads(), [&](size_t thread) {
                       return first.evaluate(thread, [](unsigned) { return kSample; }) %
                              kSampleRange;
                     })};
    return true;
  }

  Polynomial addressOf(const Origin& origin) const {
    return loads_.at(origin.load).address.ofThread(origin.thread) + Polynomial(origin.offset);
  }

  // An operand's threads take their elements from a few loads, each of which is proved at once.
  bool isInPlace(const Reads& reads, const Polynomial& moving) {
    return all_of(reads, [&](const Read& read) {
      const Origin& origin = read.origin;
      if (!proved_.insert({origin.load, origin.offset}).second) return true;
      const Load& load = loads_.at(origin.load);
      const PerThread ranks(numbers_.threads(), [&](size_t thread) {
        return ranks_.lookup(load.samples[thread] + origin.offset);
      });
      const PerThread length(lineLength_);
      return load.address + Polynomial(origin.offset) ==
             moving +
                 Polynomial(PerThread::combine(ranks, length, std::divides())) * factor.lineBytes +
                 Polynomial(PerThread::combine(ranks, length, std::modulus())) *
                     Polynomial(kElementBytes);
    });
  }

  struct Load {
    Polynomial address;
    PerThread samples;
  };

  NestAlgebra& algebra_;
  ThreadNumbers& numbers_;
  DenseMap<const LoadInst*, Load> loads_;
  DenseMap<const Value*, Reads> operands_;
  std::map<uint64_t, Origin> samples_;
  DenseMap<uint64_t, unsigned> ranks_;
  DenseSet<std::pair<const LoadInst*, unsigned>> proved_;
  unsigned lineLength_ = 0;
};

// The rows and the columns of the whole product that one warp's 8x8 sums are.
struct Lines {
  std::array<unsigned, kMatrixSize> rows;
  std::array<unsigned, kMatrixSize> columns;
};

// Gives none unless each sum gets each term once, from its own row and its own column.
std::optional<Lines> linesOf(const SumChain& chain, size_t warp, const FactorReads& left,
                             const FactorReads& right, unsigned depth) {
  Lines lines{};
  for (const unsigned i : seq(kMatrixSize)) {
    lines.rows[i] = left.at(*chain.multiplies.front(), kLeft, warp, i, 0).across;
    lines.columns[i] = right.at(*chain.multiplies.front(), kRight, warp, 0, i).across;
  }
  BitVector terms(depth);
  for (const CallInst* multiply : chain.multiplies) {
    for (const unsigned k : seq(kMatrixSize)) {
      const unsigned term = left.at(*multiply, kLeft, warp, 0, k).term;
      terms.set(term);
      for (const unsigned i : seq(kMatrixSize)) {
        if (left.at(*multiply, kLeft, warp, i, k) != Cell{lines.rows[i], term} ||
            right.at(*multiply, kRight, warp, k, i) != Cell{lines.columns[i], term})
          return std::nullopt;
      }
    }
  }
  return terms.all() ? std::optional(lines) : std::nullopt;
}

// Splits each thread's places into its least row and column, and offsets that all threads share.
bool setPlaces(GroupProduct& product, MutableArrayRef<SmallVector<Place>> places) {
  for (SmallVector<Place>& own : places) {
    const Place least{std::ranges::min(own, {}, &Place::row).row,
                      std::ranges::min(own, {}, &Place::column).column};
    for (Place& place : own) place = {place.row - least.row, place.column - least.column};
    product.threads.push_back(least);
  }
  product.offsets = places.front();
  return all_equal(places);
}

}  // namespace

std::optional<GroupProduct> asGroupProduct(const SumNest& nest, const Polynomial& iteration,
                                           NestAlgebra& algebra, ThreadNumbers& numbers) {
  const unsigned depth = nest.chains.front().multiplies.size() * kMatrixSize;
  FactorReads left(algebra, numbers);
  FactorReads right(algebra, numbers);
  if (!left.collect(nest, kLeft) || !right.collect(nest, kRight) || left.element != right.element ||
      !left.arrange(depth, iteration) || !right.arrange(depth, iteration))
    return std::nullopt;

  std::vector<SmallVector<Place>> places(numbers.threads());
  for (const SumChain& chain : nest.chains) {
    if (chain.multiplies.size() * kMatrixSize != depth) return std::nullopt;
    for (const size_t warp : seq(numbers.threads() / abi::kSimdWidth)) {
      const auto lines = linesOf(chain, warp, left, right, depth);
      if (!lines) return std::nullopt;
      for (const unsigned i : seq(kMatrixSize * kMatrixSize)) {
        places[warp * abi::kSimdWidth + i / 2].push_back(
            {lines->rows[i / kMatrixSize], lines->columns[i % kMatrixSize]});
      }
    }
  }
  GroupProduct product{
      .shape = {left.width, right.width, left.element, left.isAlongDepth, right.isAlongDepth},
      .left = left.factor,
      .right = right.factor,
      .depth = depth};
  return setPlaces(product, places) ? std::optional(std::move(product)) : std::nullopt;
}

}  // namespace ingot::compiler::nvptx
