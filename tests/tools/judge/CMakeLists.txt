tilecast_add_test(judge_test
  SOURCES false_pass_test.cpp formula_test.cpp judge_test.cpp sizes_test.cpp
  LIBRARIES tilecast_judge tilecast_test_sandbox)
target_compile_definitions(judge_test PRIVATE
  TOOLKIT="${PROJECT_BINARY_DIR}/lib/tilecast/cann"
  SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(judge_test tilecast_cli)
set_tests_properties(judge_test PROPERTIES COST 100) # Long tests start first.
if(TILECAST_BUILD_PYTHON)
  set_tests_properties(judge_test PROPERTIES ENVIRONMENT TILECAST_PYTHON=${Python_EXECUTABLE})
  add_test(NAME problem_files COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/test_problem_files.py)
  set_tests_properties(problem_files PROPERTIES ENVIRONMENT TILECAST=$<TARGET_FILE:tilecast_cli>)
endif()
