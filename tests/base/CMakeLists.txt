tilecast_add_test(base_tests
  SOURCES encoding_test.cpp files_test.cpp output_file_test.cpp process_test.cpp
  LIBRARIES tilecast_base tilecast_test_sandbox)
tilecast_compile_as_one(base_tests)
