// An integer of each thread of a group, as a polynomial in unknowns that all the threads share.
//
// Only the coefficients differ from thread to thread, and those are known. `(lane / 4 + 8) *
// stride` has one term, whose coefficient is 8, 8, 8, 8, 9 and so on. Arithmetic is modulo 2^64.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <map>
#include <optional>

namespace ingot::compiler::nvptx {

// A known number for each thread.
class PerThread {
 public:
  explicit PerThread(uint64_t ofAll = 0) : numbers_{ofAll} {}
  PerThread(size_t threads, llvm::function_ref<uint64_t(size_t thread)> number);

  static PerThread combine(const PerThread& left, const PerThread& right,
                           llvm::function_ref<uint64_t(uint64_t, uint64_t)> operation);

  uint64_t operator[](size_t thread) const { return numbers_[isShared() ? 0 : thread]; }
  bool isShared() const { return numbers_.size() == 1; }
  uint64_t most() const;

  friend bool operator==(const PerThread&, const PerThread&) = default;

 private:
  llvm::SmallVector<uint64_t, 1> numbers_;  // There is only one if they are all the same.
};

class Polynomial {
 public:
  // The numbers of the unknowns that a term multiplies, in rising order.
  using Unknowns = llvm::SmallVector<unsigned, 4>;

  Polynomial() = default;
  explicit Polynomial(const PerThread& constant) { add({}, constant); }
  explicit Polynomial(uint64_t constant) : Polynomial(PerThread(constant)) {}
  static Polynomial unknown(unsigned number);

  const std::map<Unknowns, PerThread>& terms() const { return terms_; }
  std::optional<PerThread> asConstant() const;

  // One thread's polynomial, for all threads.
  Polynomial ofThread(size_t thread) const;

  // The value in one thread.
  uint64_t evaluate(size_t thread, llvm::function_ref<uint64_t(unsigned)> valueOfUnknown) const;

  // Leaves out the terms that have such an unknown, as if it were zero.
  Polynomial without(llvm::function_ref<bool(unsigned)> isLeftOut) const;

  friend Polynomial operator+(Polynomial left, const Polynomial& right);
  friend Polynomial operator-(const Polynomial& left, const Polynomial& right);
  friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  void add(const Unknowns& unknowns, const PerThread& coefficient);

  std::map<Unknowns, PerThread> terms_;  // No coefficient is zero in all threads.
};

}  // namespace ingot::compiler::nvptx
