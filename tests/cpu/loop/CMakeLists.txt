tilecast_add_test(loop_tests
  SOURCES interpreter_test.cpp loop_check.cpp loop_test.cpp lower_test.cpp
  LIBRARIES tilecast_loops)
tilecast_compile_as_one(loop_tests)
