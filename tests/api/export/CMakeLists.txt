if(CMAKE_CROSSCOMPILING)
  return()
endif()

tilecast_add_test(export_host_test SOURCES dense_call_test.cpp number_code_test.cpp
  LIBRARIES tilecast_export tilecast_test_sandbox)

# The rest spends its time in compilers. The sanitizers see the same kernel code in ascend_tests.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  return()
endif()

set(host ${CMAKE_CURRENT_BINARY_DIR}/addr/op_host/tilecast_addr.cpp)
# Ninja makes an output's folder beforehand, which the export would take for someone else's.
add_custom_command(OUTPUT ${host} DEPENDS tilecast_cli
  COMMAND ${CMAKE_COMMAND} -E rm -rf addr
  COMMAND tilecast_cli export addr --project addr)

tilecast_add_test(export_test SOURCES arch35_test.cpp file_test.cpp project_test.cpp ${host}
  LIBRARIES tilecast_sim tilecast_test_sandbox nlohmann_json::nlohmann_json)
target_include_directories(export_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(export_test PRIVATE CALLER="${CMAKE_CURRENT_SOURCE_DIR}/caller.asc")
set_tests_properties(export_test PROPERTIES COST 100) # Long tests start first.
