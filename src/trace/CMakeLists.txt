ingot_sources(sources)
set(injection ${sources})
list(FILTER injection INCLUDE REGEX "/injection/")
list(FILTER sources EXCLUDE REGEX "/injection/")
add_library(ingot_trace STATIC ${sources})
# protozero and utfcpp are used as headers alone.
target_link_libraries(ingot_trace PUBLIC ingot_support Ingot::nvtx)

# Any program may load this one, so it needs nothing but the C library.
add_library(ingot_injection MODULE ${injection})
set_target_properties(ingot_injection PROPERTIES OUTPUT_NAME ingot-trace)
target_include_directories(ingot_injection PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ingot_injection PRIVATE Ingot::nvtx Threads::Threads)
target_link_options(ingot_injection PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,nodelete)
install(TARGETS ingot_injection DESTINATION ${CMAKE_INSTALL_LIBDIR})
