# Objects, not an archive: compilers call most of these functions, and nothing here does.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ingot_objc OBJECT ${sources} send/${INGOT_ARCHITECTURE}.cpp)
target_link_libraries(ingot_objc PUBLIC ingot_support)
target_compile_definitions(ingot_objc PUBLIC INGOT_OBJC_LIBRARY)
target_include_directories(ingot_objc SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/sdk/include)
target_include_directories(ingot_objc PUBLIC ${PROJECT_SOURCE_DIR}/include)
