# The .deb and the tarball, which `cpack` makes from what install.cmake lists.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME ingot)
set(CPACK_PACKAGE_FILE_NAME ingot-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Ingot project")
set(CPACK_PACKAGE_DESCRIPTION
  "Runs programs that are written for Metal on CPUs and on NVIDIA GPUs,\nfinds bugs in their kernels, and profiles them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_options.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(CMAKE_CROSSCOMPILING)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${INGOT_ARCHITECTURE})
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_SYSROOT}/lib ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
endif()
file(CONFIGURE OUTPUT shlibs CONTENT "libingot ${PROJECT_VERSION_MAJOR} ingot (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/shlibs)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, lld-22, libc++-22-dev, libc++abi-22-dev, cmake, make, pkgconf")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, libopenblas-dev")
set(CPACK_DEBIAN_PACKAGE_REPLACES nvidia-cuda-dev) # Both have NVTX's headers.

# The one library that a bare system lacks.
install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt COMPONENT bundled EXCLUDE_FROM_ALL)

include(CPack)
