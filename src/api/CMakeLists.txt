ingot_sources(sources)
add_library(ingot SHARED ${sources})
add_library(Ingot::Metal ALIAS ingot)
set_target_properties(ingot PROPERTIES
  EXPORT_NAME Metal
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

target_include_directories(ingot PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ingot PUBLIC cxx_std_17)
# Without it, optimisers assume that `this` is not nil, in the library and in its callers.
target_compile_options(ingot PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-delete-null-pointer-checks>)
target_precompile_headers(ingot PRIVATE <Foundation/Foundation.hpp> <fmt/core.h> <tl/expected.hpp>
  <map> <mutex> <optional> <span> <thread> <variant>)

target_link_libraries(ingot PUBLIC Ingot::nvtx PRIVATE ingot_runtime)
# nodelete: the library's threads may outlive a dlclose.
target_link_options(ingot PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
add_dependencies(ingot ingot_compiler)
