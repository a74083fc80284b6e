#pragma once

#include <llvm/IR/Function.h>

#include <array>

namespace ingot::compiler::nvptx {

struct IndirectGrid {
  using Triple = std::array<llvm::Value*, 3>;

  Triple groups;
  Triple threads;
  Triple group;  // The one whose turn it is.
};

// A launch cannot take its size from memory. So this puts all of an entry but its prologue into a
// loop, in which the blocks take turns at the groups of the grid that they read. A thread that
// returns goes on arriving at the others' barriers, since it no longer exits.
IndirectGrid loopOverGroups(llvm::Function& entry, const IndirectGrid::Triple& groupSize,
                            llvm::Value* liveLanes);

}  // namespace ingot::compiler::nvptx
