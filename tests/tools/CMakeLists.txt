add_test(NAME command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:ingot_command>)
ingot_python_test(tools)
