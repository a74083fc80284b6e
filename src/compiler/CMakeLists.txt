find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(CMAKE_CROSSCOMPILING)
  # The build runs these tools, so they must be this machine's.
  string(REPLACE "${CMAKE_SYSROOT}" "" LLVM_TOOLS_BINARY_DIR ${LLVM_TOOLS_BINARY_DIR})
  # Debian's package names Z3 by its absolute path.
  get_target_property(libraries LLVMSupport INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM libraries REPLACE "^/usr/" ${CMAKE_SYSROOT}/usr/)
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
endif()

# LLVM's own folder may also hold libc++abi's <cxxabi.h>, which would hide libstdc++'s.
set(llvm_include ${PROJECT_BINARY_DIR}/llvm_include)
file(MAKE_DIRECTORY ${llvm_include})
foreach(folder clang clang-c llvm llvm-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${llvm_include}/${folder} SYMBOLIC)
endforeach()

# What all code that includes LLVM is compiled with.
add_library(ingot_llvm INTERFACE)
target_include_directories(ingot_llvm SYSTEM INTERFACE ${llvm_include})
llvm_map_components_to_libnames(llvm_libraries
  BitReader BitWriter IRReader Linker OrcDebugging OrcJIT Passes Symbolize nativecodegen NVPTX)
target_link_libraries(ingot_llvm INTERFACE ingot_abi ${llvm_libraries})

# The parser needs this, and should not wait for the rest of the IR's code.
add_library(ingot_spelling STATIC ir/spelling.cpp)
target_link_libraries(ingot_spelling PUBLIC ingot_llvm)

add_subdirectory(frontend)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ir/*.cpp passes/*.cpp cpu/*.cpp nvptx/*.cpp)
list(FILTER sources EXCLUDE REGEX "/spelling.cpp$")
add_library(ingot_codegen STATIC ${sources})
target_link_libraries(ingot_codegen PUBLIC ingot_spelling)
target_precompile_headers(ingot_codegen PRIVATE
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h> <llvm/Target/TargetMachine.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h> <llvm/Transforms/Utils/Local.h>
  <fmt/core.h> <tl/expected.hpp>)

file(GLOB sources CONFIGURE_DEPENDS air/*.cpp)
add_library(ingot_air STATIC ${sources})
target_link_libraries(ingot_air PUBLIC ingot_frontend)
target_precompile_headers(ingot_air REUSE_FROM ingot_codegen)

add_library(ingot_compiler SHARED generator.cpp host_symbols.cpp library.cpp process_hooks.cpp)
set_target_properties(ingot_compiler PROPERTIES
  OUTPUT_NAME ingot-compiler LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(ingot_compiler PRIVATE ingot_air)
target_link_options(ingot_compiler PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--build-id=sha1 LINKER:--gc-sections LINKER:--as-needed
  LINKER:--wrap=__cxa_atexit,--wrap=abort,--wrap=exit,--wrap=_Znwm,--wrap=_Znam,--wrap=arc4random
  LINKER:-z,nodelete)
install(TARGETS ingot_compiler LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
