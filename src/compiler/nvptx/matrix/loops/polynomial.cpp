#include "compiler/nvptx/matrix/loops/polynomial.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace ingot::compiler::nvptx {

using namespace llvm;

PerThread::PerThread(size_t threads, function_ref<uint64_t(size_t)> number) {
  numbers_.reserve(threads);
  for (const size_t thread : seq(threads)) numbers_.push_back(number(thread));
  if (all_equal(numbers_)) numbers_.truncate(1);
}

PerThread PerThread::combine(const PerThread& left, const PerThread& right,
                             function_ref<uint64_t(uint64_t, uint64_t)> operation) {
  return {std::max(left.numbers_.size(), right.numbers_.size()),
          [&](size_t thread) { return operation(left[thread], right[thread]); }};
}

uint64_t PerThread::most() const { return *max_element(numbers_); }

Polynomial Polynomial::unknown(unsigned number) {
  Polynomial result;
  result.add({number}, PerThread(1));
  return result;
}

void Polynomial::add(const Unknowns& unknowns, const PerThread& coefficient) {
  PerThread& sum = terms_[unknowns];
  sum = PerThread::combine(sum, coefficient, std::plus());
  if (sum == PerThread(0)) terms_.erase(unknowns);
}

std::optional<PerThread> Polynomial::asConstant() const {
  if (terms_.empty()) return PerThread(0);
  const auto& [unknowns, coefficient] = *terms_.rbegin();
  return unknowns.empty() ? std::optional(coefficient) : std::nullopt;
}

Polynomial Polynomial::ofThread(size_t thread) const {
  Polynomial result;
  for (const auto& [unknowns, coefficient] : terms_)
    result.add(unknowns, PerThread(coefficient[thread]));
  return result;
}

uint64_t Polynomial::evaluate(size_t thread,
                              function_ref<uint64_t(unsigned)> valueOfUnknown) const {
  uint64_t sum = 0;
  for (const auto& [unknowns, coefficient] : terms_) {
    uint64_t term = coefficient[thread];
    for (const unsigned number : unknowns) term *= valueOfUnknown(number);
    sum += term;
  }
  return sum;
}

Polynomial Polynomial::without(function_ref<bool(unsigned)> isLeftOut) const {
  Polynomial result = *this;
  std::erase_if(result.terms_, [&](const auto& term) { return any_of(term.first, isLeftOut); });
  return result;
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  for (const auto& [unknowns, coefficient] : right.terms_) left.add(unknowns, coefficient);
  return left;
}

Polynomial operator-(const Polynomial& left, const Polynomial& right) {
  return left + right * Polynomial(UINT64_MAX);
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  Polynomial product;
  for (const auto& [leftUnknowns, leftCoefficient] : left.terms_) {
    for (const auto& [rightUnknowns, rightCoefficient] : right.terms_) {
      Polynomial::Unknowns unknowns;
      std::ranges::merge(leftUnknowns, rightUnknowns, std::back_inserter(unknowns));
      product.add(unknowns,
                  PerThread::combine(leftCoefficient, rightCoefficient, std::multiplies()));
    }
  }
  return product;
}

}  // namespace ingot::compiler::nvptx
