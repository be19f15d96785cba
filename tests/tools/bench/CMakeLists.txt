tilecast_add_test(bench_tests
  SOURCES command_test.cpp honesty_test.cpp
  LIBRARIES tilecast_bench nlohmann_json::nlohmann_json)
target_compile_definitions(bench_tests PRIVATE BENCH_FOLDER="${PROJECT_SOURCE_DIR}/bench")
# The tests do little work of their own, and optimising them is most of their compile time.
target_compile_options(bench_tests PRIVATE -O0)
