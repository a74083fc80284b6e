find_package(nlohmann_json REQUIRED)

ingot_sources(sources)
add_library(ingot_support STATIC ${sources})
target_include_directories(ingot_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ingot_support PUBLIC fmt::fmt tl::expected Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)
