find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

ingot_sources(sources)
add_executable(ingot_command ${sources})
set_target_properties(ingot_command PROPERTIES OUTPUT_NAME ingot EXPORT_NAME ingot)
target_compile_definitions(ingot_command PRIVATE
  INGOT_VERSION="${PROJECT_VERSION}" INGOT_LIBRARY_FOLDER="../${CMAKE_INSTALL_LIBDIR}")
target_include_directories(ingot_command PRIVATE .)
add_dependencies(ingot_command ingot_injection)
target_link_libraries(ingot_command PRIVATE
  ingot_runtime ingot_compiler CLI11::CLI11 nlohmann_json::nlohmann_json)
add_executable(Ingot::ingot ALIAS ingot_command)

# Apple's names stay out of bin/, so that a build gets them only by putting this folder in its PATH.
install(PROGRAMS xcode/metal xcode/metallib xcode/xcrun DESTINATION libexec/ingot)
