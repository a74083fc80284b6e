# Gives Ingot::Metal, Ingot::nvtx, the command Ingot::ingot, and ingot_add_metallib.
include(${CMAKE_CURRENT_LIST_DIR}/IngotTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/add_metallib.cmake)
