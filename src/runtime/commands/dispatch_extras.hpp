#pragma once

#include "hal/commands.hpp"
#include "runtime/programs/binding_table.hpp"
#include "runtime/programs/pipeline.hpp"

namespace ingot::runtime {

// Whether a dispatch cannot make do with hal::kNoExtras.
bool needsExtras(const Pipeline& pipeline, const BindingTable& table);

// Sets the extras that come from the table alone, and the dispatch's dynamicGroupMemory.
Status readExtras(const Pipeline& pipeline, const BindingTable& table, hal::Dispatch& dispatch,
                  hal::DispatchExtras& extras);

}  // namespace ingot::runtime
