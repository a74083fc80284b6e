// Gives the addresses in a nest of loops as polynomials, for all of a group's threads at once.
//
// The unknowns are the loops' counters, and values that the group shares and the nest does not
// change. An index that is widened is taken not to have wrapped round, which is tested at run time.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/ir/uniformity.hpp"
#include "compiler/nvptx/matrix/loops/thread_numbers.hpp"

namespace ingot::compiler::nvptx {

class NestAlgebra {
 public:
  // The nest has a preheader, and `uniformity` is among threads.
  NestAlgebra(const llvm::Loop& nest, const llvm::LoopInfo& loops, llvm::ScalarEvolution& evolution,
              const Uniformity& uniformity, ThreadNumbers& numbers);

  // The polynomial agrees with the value in all the bits of its type.
  const std::optional<Polynomial>& of(const llvm::SCEV* value);
  const std::optional<Polynomial>& addressOf(llvm::LoadInst& load);

  // How often the outer loop goes back to its start. Null unless all threads share that.
  const llvm::SCEV* repeats() const { return repeats_; }

  // It counts from zero. The loop is one of the nest's, and its count of trips is shared.
  Polynomial counterOf(const llvm::Loop& loop);

  Polynomial inFirstIteration(const Polynomial& value) const;

  // Whether it can be computed before the nest.
  bool canBuild(const llvm::SCEV* value) const;

  // These add to the nest's preheader. The polynomial has no counter, and is the same in all
  // threads. It becomes an i64.
  llvm::Value* build(const llvm::SCEV* value);
  llvm::Value* build(const Polynomial& value);
  llvm::Value* buildNothingWraps();

 private:
  const llvm::SCEV* countUpToBound();
  bool isShared(const llvm::SCEV* value) const;
  std::optional<Polynomial> derive(const llvm::SCEV* value);
  std::optional<Polynomial> widen(const llvm::SCEVCastExpr& cast);
  Polynomial unknown(const llvm::SCEV* value);
  const llvm::Loop* countedBy(unsigned unknown) const;
  llvm::Value* buildMost(unsigned unknown);

  const llvm::Loop& nest_;
  const llvm::LoopInfo& loops_;
  llvm::ScalarEvolution& evolution_;
  const Uniformity& uniformity_;
  ThreadNumbers& numbers_;
  llvm::SCEVExpander expander_;
  llvm::IRBuilder<> preheader_;
  const llvm::SCEV* repeats_ = nullptr;
  // `repeats_` holds if each of these is in the lowest quarter of its type's unsigned range.
  llvm::SmallVector<const llvm::SCEV*> assumedSmall_;
  llvm::SmallVector<const llvm::SCEV*> unknowns_;  // Each is read as unsigned.
  std::map<const llvm::SCEV*, std::optional<Polynomial>> known_;
  // For each width, the greatest coefficient of each term among the values that were widened.
  std::map<unsigned, std::map<Polynomial::Unknowns, uint64_t>> widened_;
};

}  // namespace ingot::compiler::nvptx
