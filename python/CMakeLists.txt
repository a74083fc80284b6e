# The Python package. In the build tree it is `python/ingot`, and in a wheel it is the prefix.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(package ${CMAKE_CURRENT_BINARY_DIR}/ingot)
ingot_sources(sources)
# With nanobind's library in a package of its own, one module serves every Python from 3.10.
nanobind_add_module(_core ${sources} BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.10
  NOMINSIZE NOSTRIP PROTECT_STACK NB_SUPPRESS_WARNINGS)
set_target_properties(_core PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
# Python itself defines the symbols that the module lacks.
get_target_property(link_options _core LINK_OPTIONS)
list(REMOVE_ITEM link_options LINKER:-z,defs)
set_target_properties(_core PROPERTIES LINK_OPTIONS "${link_options}")
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,nodelete)
target_compile_definitions(_core PRIVATE INGOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE ingot_calls ingot_compiling)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ingot ingot/*.py ingot/*.pyi ingot/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ingot/${file} ${package}/${file} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)

# A wheel holds an ordinary installation, and then this component.
set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS _core DESTINATION . ${in_wheel})
file(GLOB notice ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ingot/licenses RENAME nanobind.txt ${in_wheel})
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/replace_links.cmake ${in_wheel})
