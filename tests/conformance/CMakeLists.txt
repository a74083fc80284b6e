find_package(nlohmann_json REQUIRED)

add_library(ingot_test_harness STATIC harness.cpp harness_main.cpp)
target_include_directories(ingot_test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ingot_test_harness PUBLIC Ingot::Metal GTest::gmock Threads::Threads)
target_link_libraries(ingot_test_harness PRIVATE nlohmann_json::nlohmann_json)
# The host's side of a test is not worth the time that optimising GoogleTest's macros takes.
target_compile_options(ingot_test_harness PRIVATE -O0)

ingot_sources(sources)
list(FILTER sources EXCLUDE REGEX "/harness[^/]*$")
add_executable(conformance ${sources})
target_link_libraries(conformance PRIVATE ingot_test_harness ingot_fixtures fmt::fmt)
add_dependencies(conformance ingot_command)
target_compile_options(conformance PRIVATE -O0)
target_precompile_headers(conformance PRIVATE harness.hpp)

function(ingot_conformance_run name)
  add_test(NAME conformance.${name} COMMAND conformance --gtest_brief=1)
  set_tests_properties(conformance.${name} PROPERTIES ENVIRONMENT "${ARGN}" SKIP_RETURN_CODE 77)
endfunction()

ingot_conformance_run(cpu INGOT_DEVICE=cpu INGOT_CPU_EXECUTOR=)
ingot_conformance_run(cpu-reference INGOT_DEVICE=cpu INGOT_CPU_EXECUTOR=reference)
ingot_conformance_run(cuda INGOT_DEVICE=cuda)
add_test(NAME conformance.checked COMMAND ingot_command check -- $<TARGET_FILE:conformance> --gtest_brief=1)
