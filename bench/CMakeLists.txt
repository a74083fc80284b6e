find_package(OpenCL REQUIRED)
find_package(embree 3 REQUIRED)

# The kernels are built in, so that the program runs wherever it is copied.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
set(entries "")
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel FILENAME name)
  file(READ ${kernel} text)
  string(APPEND entries "{\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
file(CONFIGURE OUTPUT kernels.inc CONTENT "@entries@" @ONLY)

ingot_sources(sources)
add_executable(bench ${sources})
target_include_directories(bench PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench PRIVATE ingot ingot_compiler ingot_cuda ingot_files OpenCL::OpenCL embree)
add_dependencies(bench ingot_command)
