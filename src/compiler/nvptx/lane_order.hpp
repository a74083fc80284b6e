// Which of a warp's hardware lanes plays which lane of the SIMD-group.
//
// Apple and NVIDIA both give a lane two neighbours of an 8x8 matrix, but number the lanes
// differently, and kernels rely on Apple's numbers. Renumbering the whole kernel's lanes lets a
// matrix go to the tensor cores as it lies.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "abi/kernel.hpp"

namespace ingot::compiler::nvptx {

enum class LaneOrder { Plain, TensorCore };

LaneOrder chooseLaneOrder(llvm::Function& kernel, const abi::Target& target);

// This only moves bits, so it maps a set of a lane's bits too.
unsigned hardwareLane(LaneOrder order, unsigned lane);

// These two build the same mapping and its inverse, of an i32's lowest five bits.
llvm::Value* hardwareLane(llvm::IRBuilder<>& builder, LaneOrder order, llvm::Value* lane);
llvm::Value* simdLane(llvm::IRBuilder<>& builder, LaneOrder order, llvm::Value* lane);

// Makes shuffles and votes, which are about to be lowered, speak of hardware lanes.
void renumberCollectives(llvm::Function& kernel, LaneOrder order);

// Lowers Op::Lane and Op::SimdGroup.
void lowerLanes(llvm::Function& kernel, LaneOrder order);

}  // namespace ingot::compiler::nvptx
