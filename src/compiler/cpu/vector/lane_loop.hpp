// Running instructions for one active lane after another. That is right for any instruction, and
// is the slow path behind every faster one.
#pragma once

#include "compiler/cpu/vector/access_groups.hpp"
#include "compiler/cpu/vector/lane_builder.hpp"

namespace ingot::compiler {

// In the body of a loop over the active lanes.
struct Lane {
  llvm::Value* index;
  llvm::function_ref<llvm::Value*(llvm::Value*)> valueOf;  // One of the loop's inputs.
};

// Returns a vector for each value that the body returns.
LaneBuilder::Values forEachLane(LaneBuilder& builder, llvm::ArrayRef<llvm::Value*> inputs,
                                llvm::function_ref<LaneBuilder::Values(const Lane&)> body);

// Returns the result as a vector, or null if there is none.
llvm::Value* runLaneByLane(LaneBuilder& builder, llvm::Instruction& source);

// Returns a vector for each load. `addressOf` may use the inputs.
LaneBuilder::Values runLaneByLane(
    LaneBuilder& builder, llvm::ArrayRef<Access> accesses, llvm::ArrayRef<llvm::Value*> inputs,
    llvm::function_ref<llvm::Value*(const Access&, const Lane&)> addressOf);

}  // namespace ingot::compiler
