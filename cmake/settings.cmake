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

# The sources that are for one architecture alone have this name, which is a Mac's for it.
string(REPLACE aarch64 arm64 INGOT_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
if(NOT INGOT_ARCHITECTURE MATCHES "^(x86_64|arm64)$")
  message(FATAL_ERROR "Ingot runs on x86-64 and arm64, but this is ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# On arm64, Linux's `char` is unsigned, and compilers fuse a product into a sum. These give the
# results of x86-64.
if(INGOT_ARCHITECTURE STREQUAL arm64)
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()

# A parent project's unoptimised build should not slow down every kernel's compilation.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)
  add_compile_definitions(NDEBUG)
endif()

# Sets `out` to the C++ sources in the current folder and below it.
macro(ingot_sources out)
  file(GLOB_RECURSE ${out} CONFIGURE_DEPENDS *.cpp)
endmacro()
