# Instruments all but the compiler. LLVM's libraries are not instrumented, and its inline functions
# would disagree with them, so that library comes from a plain build.

add_compile_options(-fsanitize=${INGOT_SANITIZERS} -fno-sanitize-recover=all -g1)
# Calls on nil are part of the API, and kernels lack the prefix that the check of calls reads.
add_compile_options(-fno-sanitize=null,function)
add_link_options(-fsanitize=${INGOT_SANITIZERS})

set(compiler ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libingot-compiler.so)
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK ${INGOT_PLAIN_BUILD}/${CMAKE_INSTALL_LIBDIR}/libingot-compiler.so ${compiler} SYMBOLIC)
add_library(ingot_compiler SHARED IMPORTED)
set_target_properties(ingot_compiler PROPERTIES IMPORTED_LOCATION ${compiler})
