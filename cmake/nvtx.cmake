# Ingot::nvtx: <ingot/nvtx.hpp> and NVIDIA's NVTX 3 headers, which an installation also holds.

# This header came with the versions of the extensions that `ingot trace` is written for.
find_path(INGOT_NVTX_INCLUDE_DIR nvtx3/nvToolsExtSemanticsTime.h
  HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH
  DOC "The folder that holds nvtx3/. Without a recent CUDA toolkit, it comes from PyPI.")
if(NOT INGOT_NVTX_INCLUDE_DIR)
  set(venv ${PROJECT_BINARY_DIR}/venv)
  execute_process(COMMAND python3 -m venv ${venv} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${venv}/bin/pip install --quiet --disable-pip-version-check --upgrade
    --target ${PROJECT_BINARY_DIR}/nvtx nvidia-nvtx==13.5.76 COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB packaged ${PROJECT_BINARY_DIR}/nvtx/nvidia/*/include)
  set_property(CACHE INGOT_NVTX_INCLUDE_DIR PROPERTY VALUE ${packaged})
endif()

# A copy, so that the rest of a toolkit's headers stay out of reach.
set(nvtx_include ${PROJECT_BINARY_DIR}/nvtx_include)
file(COPY ${INGOT_NVTX_INCLUDE_DIR}/nvtx3 DESTINATION ${nvtx_include} NO_SOURCE_PERMISSIONS)
install(DIRECTORY ${nvtx_include}/nvtx3 TYPE INCLUDE)

add_library(ingot_nvtx INTERFACE)
add_library(Ingot::nvtx ALIAS ingot_nvtx)
set_target_properties(ingot_nvtx PROPERTIES EXPORT_NAME nvtx)
target_include_directories(ingot_nvtx INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(ingot_nvtx SYSTEM INTERFACE $<BUILD_INTERFACE:${nvtx_include}>)
target_compile_features(ingot_nvtx INTERFACE cxx_std_17)
target_link_libraries(ingot_nvtx INTERFACE ${CMAKE_DL_LIBS})
