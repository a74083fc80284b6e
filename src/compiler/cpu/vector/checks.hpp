// Validation in vector code. One test passes a whole SIMD-group's accesses, and only if that fails
// does the host vet them one by one.
#pragma once

#include "compiler/cpu/vector/access_groups.hpp"
#include "compiler/cpu/vector/lane_builder.hpp"

namespace ingot::compiler {

// `perform` builds the accesses with no checks. Returns a vector for each load.
LaneBuilder::Values guardAccessGroup(LaneBuilder& builder, const AccessGroup& group,
                                     llvm::function_ref<LaneBuilder::Values()> perform);

llvm::Value* widenCheckedPointer(LaneBuilder& builder, CheckedPointer check);

void widenObservation(LaneBuilder& builder, llvm::CallInst& source);

}  // namespace ingot::compiler
