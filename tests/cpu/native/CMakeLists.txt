tilecast_add_test(native_tests
  SOURCES comparison.cpp native_test.cpp pages_test.cpp random_code.cpp
  LIBRARIES tilecast_loops tilecast_test_data Threads::Threads)
tilecast_compile_as_one(native_tests)
