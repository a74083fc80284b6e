ingot_python_test(install)
set_property(TEST install PROPERTY ENVIRONMENT
  BUILD_FOLDER=${PROJECT_BINARY_DIR} LIBRARY_FOLDER=${CMAKE_INSTALL_LIBDIR})

# Built here too, so that the linters see them.
add_library(install_client OBJECT client.cpp simd_client.cpp)
target_link_libraries(install_client PRIVATE Ingot::Metal)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_sources(install_client PRIVATE blocks_client.cpp)
  set_source_files_properties(blocks_client.cpp PROPERTIES COMPILE_OPTIONS -fblocks)
endif()
