tilecast_add_test(profile_test
  SOURCES kernel_speed_test.cpp page_test.cpp profile_test.cpp
  LIBRARIES tilecast_judge tilecast_test_sandbox nlohmann_json::nlohmann_json)
target_compile_definitions(profile_test PRIVATE KERNEL="${CMAKE_CURRENT_SOURCE_DIR}/moody_add.asc"
  PROBE="${CMAKE_CURRENT_SOURCE_DIR}/probe.js" EXAMPLE="${PROJECT_SOURCE_DIR}/examples/profile/rms_norm")
if(TILECAST_BUILD_PYTHON)
  set_tests_properties(profile_test PROPERTIES ENVIRONMENT TILECAST_PYTHON=${Python_EXECUTABLE})
endif()
add_dependencies(profile_test tilecast_cli)
