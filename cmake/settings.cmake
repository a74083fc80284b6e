# Language, warning and layout settings shared by every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# lld, which links the compiler, cannot read what a parent project's GCC writes for LTO.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installed one, so programs find libraries the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${INGOT_WERROR}>:-Werror>)

# Debian's GCC links this way by default and Clang does not. Tests should see what both make.
add_link_options(LINKER:--as-needed)

# A parent project's unoptimised build should not slow down every kernel's compilation.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)
  add_compile_definitions(NDEBUG)
endif()

# Sets `out` to the C++ sources in the current folder and below it.
macro(ingot_sources out)
  file(GLOB_RECURSE ${out} CONFIGURE_DEPENDS *.cpp)
endmacro()
