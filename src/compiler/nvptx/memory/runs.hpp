// Divides a block into runs of instructions whose loads from device memory could all come first,
// and whose neighbouring accesses could be one.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

#include <vector>

#include "compiler/nvptx/memory/address_terms.hpp"
#include "compiler/nvptx/memory/likely_alignment.hpp"

namespace ingot::compiler::nvptx {

struct Access {
  llvm::Instruction* instruction;
  int64_t offset;  // From its family's leader.
  int64_t bytes;
  unsigned position;  // Among the run's accesses.
};

// Accesses that cover an aligned word, or 2 or 4 of them, or half of one.
struct WideAccess {
  int64_t offset;
  int64_t bytes;
  llvm::SmallVector<Access> parts;
};

// The loads, or the stores, whose addresses differ by constants.
struct Family {
  AddressTerms terms;  // The leader's.
  llvm::Value* leader;
  bool isStore;
  llvm::SmallVector<Access> accesses;
  llvm::SmallVector<WideAccess, 2> wide;
};

struct Run {
  llvm::Instruction* first = nullptr;
  llvm::Instruction* last = nullptr;
  std::vector<Family> families;  // Their leaders can be computed before `first`.
  // Stores, and loads that come after some of them, by their families' places. They must be apart.
  llvm::SmallVector<std::pair<size_t, size_t>> crossings;
  // The least and the most that is added to each index.
  llvm::MapVector<AddressTerms::Index, std::pair<int64_t, int64_t>> assumed;
};

// Whether no load would read what an earlier store wrote, if the two leaders were equal.
bool crossesSafelyInPlace(const Family& stores, const Family& loads, int64_t leaderDistance = 0);

// Gives those that have a wide access. Each loads at most so many bytes.
std::vector<Run> findRuns(llvm::BasicBlock& block, const LikelyAlignment& alignment,
                          int64_t mostBytes);

}  // namespace ingot::compiler::nvptx
