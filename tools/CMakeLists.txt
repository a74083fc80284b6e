find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(INGOT_STB_INCLUDE stb_image.h PATH_SUFFIXES stb REQUIRED)

# What the command shares with the compiler service.
set(compiling flags.cpp inputs.cpp link.cpp progress.cpp)
list(TRANSFORM compiling PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(ingot_compiling STATIC ${compiling})
target_include_directories(ingot_compiling PUBLIC .)
target_link_libraries(ingot_compiling PUBLIC ingot_runtime ingot_compiler)
# The runtime looks the compiler up by name, so the linker sees no use of it.
target_link_options(ingot_compiling INTERFACE LINKER:--no-as-needed)

file(GLOB sources CONFIGURE_DEPENDS *.cpp check/*.cpp profile/*.cpp run/*.cpp)
list(REMOVE_ITEM sources ${compiling})
add_executable(ingot_command ${sources})
set_target_properties(ingot_command PROPERTIES OUTPUT_NAME ingot EXPORT_NAME ingot)
target_compile_definitions(ingot_command PRIVATE
  INGOT_VERSION="${PROJECT_VERSION}" INGOT_LIBRARY_FOLDER="../${CMAKE_INSTALL_LIBDIR}")
target_include_directories(ingot_command SYSTEM PRIVATE ${INGOT_STB_INCLUDE})
add_dependencies(ingot_command ingot_injection ingot_interposer)
target_link_libraries(ingot_command PRIVATE ingot_calls ingot_compiling CLI11::CLI11 nlohmann_json::nlohmann_json)
add_executable(Ingot::ingot ALIAS ingot_command)

add_library(MTLCompiler MODULE service/compiler_service.cpp)
set_target_properties(MTLCompiler PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${INGOT_SDK}/lib BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../..)
target_include_directories(MTLCompiler SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
target_link_libraries(MTLCompiler PRIVATE ingot_compiling)
target_link_options(MTLCompiler PRIVATE LINKER:--exclude-libs,ALL)

# Apple's names stay out of bin/, so that a build gets them only by putting this folder in its PATH.
foreach(tool metal metal-ar metallib xcrun)
  configure_file(xcode/${tool} ${PROJECT_BINARY_DIR}/libexec/ingot/${tool} COPYONLY)
  install(PROGRAMS xcode/${tool} DESTINATION libexec/ingot)
endforeach()
