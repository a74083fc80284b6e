# Builds for arm64 on another architecture, with what `./dev arm64` unpacks into INGOT_CROSS_ROOT.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES INGOT_CROSS_ROOT)
set(CMAKE_SYSROOT ${INGOT_CROSS_ROOT}/sysroot)
set(CMAKE_CROSSCOMPILING_EMULATOR ${INGOT_CROSS_ROOT}/qemu/usr/bin/qemu-aarch64-static -L ${CMAKE_SYSROOT})
foreach(language C CXX OBJCXX)
  set(CMAKE_${language}_COMPILER_TARGET aarch64-linux-gnu)
endforeach()

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig)

# This machine's interpreter runs the build, and would lead CMake to its own headers.
file(GLOB python_headers ${CMAKE_SYSROOT}/usr/include/python3.*)
set(Python_INCLUDE_DIR ${python_headers} CACHE PATH "The headers of arm64's Python")
