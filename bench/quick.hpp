// A quick run shows that the reports work. It checks each case's result, on a small input where
// there is one, and times it once.
#pragma once

#include <cstdlib>

namespace ingot::bench {

// It is in the environment, so that the processes that a report starts are quick too.
inline constexpr const char* kQuickVariable = "INGOT_BENCH_QUICK";

inline bool isQuick() { return std::getenv(kQuickVariable) != nullptr; }

}  // namespace ingot::bench
