#pragma once

#include "runtime/commands/list_builder.hpp"

namespace ingot::runtime {

// Checks the textures and samplers that the kernel uses, and puts its abi::Resources into the
// list's inline data. Returns their position.
Result<uint64_t> addResources(ListBuilder& list, const Pipeline& pipeline,
                              const BindingTable& table, const abi::Grid& grid);

}  // namespace ingot::runtime
