# A keeper starts the segue-server beside it, so these tests get a folder with the real keeper and a stub of a server.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
segue_test(keeper segue_keeper)

add_executable(stub_server stub/main.cpp)
target_link_libraries(stub_server PRIVATE segue_keeper)
set_target_properties(stub_server PROPERTIES OUTPUT_NAME segue-server)

add_custom_target(keeper_copy ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:segue-keeper> .)
add_dependencies(keeper_test stub_server keeper_copy)
