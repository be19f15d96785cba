tilecast_add_test(profile_test
  SOURCES kernel_speed_test.cpp profile_test.cpp
  LIBRARIES tilecast_judge tilecast_test_sandbox nlohmann_json::nlohmann_json)
target_compile_definitions(profile_test PRIVATE KERNEL="${CMAKE_CURRENT_SOURCE_DIR}/moody_add.asc")
add_dependencies(profile_test tilecast_cli)
