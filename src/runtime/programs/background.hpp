#pragma once

#include <functional>

namespace ingot::runtime {

// Runs a compilation on another thread. The threads are few, and end when there is nothing to do.
// If none can be started, the caller runs the task.
void runInBackground(std::function<void()> task);

}  // namespace ingot::runtime
