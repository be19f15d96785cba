tilecast_add_test(loop_tests
  SOURCES interpreter_test.cpp
  LIBRARIES tilecast_loops)
