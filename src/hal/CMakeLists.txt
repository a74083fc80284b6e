ingot_sources(sources)
add_library(ingot_hal STATIC ${sources})
target_link_libraries(ingot_hal PUBLIC ingot_abi)
