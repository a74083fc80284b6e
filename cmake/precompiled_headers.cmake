# Parsing the standard library takes longer than compiling most of these targets' sources.
foreach(target ingot ingot_command ingot_cpu ingot_cuda ingot_objc ingot_runtime ingot_support)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <atomic> <chrono> <condition_variable> <deque> <filesystem> <functional> <future> <map>
    <memory> <mutex> <optional> <set> <span> <thread> <unordered_map> <variant> <vector>
    <fmt/core.h> <tl/expected.hpp>)
endforeach()

# Most sources of these targets include these headers, so a change to one rebuilds them in any case.
target_precompile_headers(ingot_runtime PRIVATE [["runtime/device.hpp"]])
target_precompile_headers(ingot PRIVATE <Metal/Metal.hpp> [["api/metal/device.hpp"]] [["api/metal/errors.hpp"]])
target_precompile_headers(ingot_objc_classes PRIVATE [["api/objc/bridge.hpp"]])
