set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS memory/merge.ptx)
file(READ memory/merge.ptx merge_ptx)
file(CONFIGURE OUTPUT memory/merge.ptx.inc CONTENT "R\"ptx(@merge_ptx@)ptx\"\n" @ONLY)

ingot_sources(sources)
add_library(ingot_cuda STATIC ${sources})
target_include_directories(ingot_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ingot_cuda PUBLIC ingot_hal ingot_trace ${CMAKE_DL_LIBS})
