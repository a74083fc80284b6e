find_package(OpenCL REQUIRED)
find_package(embree REQUIRED)

ingot_sources(sources)
add_executable(peers ${sources})
target_link_libraries(peers PRIVATE ingot_test_harness OpenCL::OpenCL embree)

foreach(device cpu cuda)
  add_test(NAME peers.${device} COMMAND peers)
  set_tests_properties(peers.${device} PROPERTIES ENVIRONMENT INGOT_DEVICE=${device} SKIP_RETURN_CODE 77)
endforeach()
