// Faulting in fresh pages for a long list of commands costs several times as much as encoding it,
// so the storage of the last one is kept for the next.
#pragma once

#include "hal/commands.hpp"

namespace ingot::runtime {

// Call this before adding a command.
void adoptSpareStorage(hal::Commands& commands);

void offerSpareStorage(hal::Commands commands);

}  // namespace ingot::runtime
