tilecast_add_test(maths_tests
  SOURCES maths_test.cpp measure.cpp every_float.cpp
  LIBRARIES tilecast_loops)
