# The stand-in has the real driver's file name, in a folder of its own.
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand_in)
add_library(stand_in_driver SHARED driver.cpp kernels.cpp streams.cpp)
set_target_properties(stand_in_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${folder} CXX_VISIBILITY_PRESET default)
target_include_directories(stand_in_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(stand_in_driver PRIVATE fmt::fmt tl::expected Threads::Threads)
# Like a GPU, it reads memory that the host is writing next to, and no sanitizer can see into it.
target_compile_options(stand_in_driver PRIVATE -fno-sanitize=all)

add_executable(deny_calls deny_calls.cpp)

add_executable(stand_in_test stand_in_test.cpp)
target_link_libraries(stand_in_test PRIVATE ingot_test_harness stand_in_driver)
add_dependencies(stand_in_test ingot_command)
target_compile_options(stand_in_test PRIVATE -O0)
add_test(NAME stand-in COMMAND stand_in_test --gtest_brief=1)
set(touches $<TARGET_FILE:stand_in_test> --gtest_brief=1 --gtest_filter=*Untouched*)
add_test(NAME stand-in.touches COMMAND deny_calls userfaultfd ${touches})
add_test(NAME stand-in.touches-without-scans COMMAND deny_calls userfaultfd ioctl ${touches})
set_tests_properties(stand-in stand-in.touches stand-in.touches-without-scans PROPERTIES
  ENVIRONMENT INGOT_DEVICE=cuda)

# These suites use no kernels but those of kernels.cpp.
set(suites --gtest_brief=1 --gtest_filter=Coherence.*:UnseenWrites.*:Timeline.*:Model.*:Fork.*)
set(conformance $<TARGET_FILE:conformance> ${suites})
add_test(NAME stand-in.tracked COMMAND ${conformance})
add_test(NAME stand-in.locked COMMAND deny_calls userfaultfd ${conformance})
add_test(NAME stand-in.untracked COMMAND deny_calls userfaultfd mlock2 ${conformance})
add_test(NAME stand-in.unpinned COMMAND ${CMAKE_COMMAND} -E env STAND_IN_NO_PINNING=1 ${conformance})
set_tests_properties(stand-in.tracked stand-in.locked stand-in.untracked stand-in.unpinned PROPERTIES
  ENVIRONMENT "INGOT_DEVICE=cuda;LD_LIBRARY_PATH=${folder}")

add_test(NAME conformance.cuda-locked COMMAND deny_calls userfaultfd ${conformance})
add_test(NAME conformance.cuda-untracked COMMAND deny_calls userfaultfd mlock2 ${conformance})
set_tests_properties(conformance.cuda-locked conformance.cuda-untracked PROPERTIES
  ENVIRONMENT INGOT_DEVICE=cuda SKIP_RETURN_CODE 77)
