add_library(printing_tool MODULE printing_tool.cpp)
target_link_libraries(printing_tool PRIVATE Ingot::nvtx fmt::fmt)

add_executable(nvtx_client nvtx_client.cpp)
target_link_libraries(nvtx_client PRIVATE Ingot::nvtx Threads::Threads)
set_target_properties(nvtx_client PROPERTIES CXX_STANDARD 17)

add_executable(c_client c_client.c)
target_compile_definitions(c_client PRIVATE _GNU_SOURCE)
target_link_libraries(c_client PRIVATE Ingot::nvtx Threads::Threads)

add_executable(extension_client extension_client.cpp)
target_link_libraries(extension_client PRIVATE Ingot::nvtx)

add_executable(metal_client metal_client.cpp)
target_link_libraries(metal_client PRIVATE Ingot::Metal)

add_executable(nvtx_test nvtx_test.cpp)
target_link_libraries(nvtx_test PRIVATE Ingot::nvtx GTest::gtest_main)
target_compile_options(nvtx_test PRIVATE -O0)
add_test(NAME nvtx COMMAND nvtx_test --gtest_brief=1)

ingot_python_test(trace)
