find_package(Python3 3.10 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Metal's Objective-C face, from the C++ headers.
file(GLOB description CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*/*.hpp generator/*.py)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/stamp
  BYPRODUCTS ${INGOT_SDK}/include/Metal/Metal.h ${generated}/methods.mm ${generated}/declared.cpp
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py
          ${CMAKE_OBJCXX_COMPILER} ${PROJECT_SOURCE_DIR}/include ${INGOT_SDK}/include ${generated}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS ${description}
  COMMENT "Generating the Objective-C face of Metal"
  VERBATIM)
add_custom_target(ingot_generated DEPENDS ${generated}/stamp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS objc/*.mm)
add_library(ingot_objc_classes OBJECT ${sources} ${generated}/methods.mm)
add_dependencies(ingot_objc_classes ingot_generated)
target_include_directories(ingot_objc_classes PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(ingot_objc_classes SYSTEM PRIVATE ${INGOT_SDK}/include)
target_link_libraries(ingot_objc_classes PRIVATE ingot_objc ingot_files nlohmann_json::nlohmann_json)
# A method's parameters are not its author's to choose.
target_compile_options(ingot_objc_classes PRIVATE
  ${INGOT_OBJC_FLAGS} -fno-delete-null-pointer-checks -Wno-unused-parameter)
target_precompile_headers(ingot_objc_classes PRIVATE <Foundation/Foundation.hpp> <fmt/core.h>
  <tl/expected.hpp> <deque> <map> <mutex> <span>)

ingot_sources(sources)
add_library(ingot SHARED ${sources} ${generated}/declared.cpp $<TARGET_OBJECTS:ingot_objc_classes>)
add_library(Ingot::Metal ALIAS ingot)
set_target_properties(ingot PROPERTIES
  EXPORT_NAME Metal
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

target_include_directories(ingot PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ingot PUBLIC cxx_std_17)
# Without it, optimisers assume that `this` is not nil, in the library and in its callers.
target_compile_options(ingot PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-delete-null-pointer-checks>)
target_precompile_headers(ingot PRIVATE <Foundation/Foundation.hpp>)

target_link_libraries(ingot PUBLIC Ingot::nvtx PRIVATE ingot_objc ingot_runtime)
# nodelete: the library's threads may outlive a dlclose. symbolic: Apple's metal-cpp, if a program
# has it, defines functions under the same names as Ingot's.
target_link_options(ingot PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
add_dependencies(ingot ingot_compiler ingot_generated)
