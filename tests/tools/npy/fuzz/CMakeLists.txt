# Built from the reader's sources alone, so it needs neither the library nor its compile time.
add_executable(npy_fuzzer
  npy_fuzzer.cpp
  ${PROJECT_SOURCE_DIR}/tools/npy/npy.cpp
  ${PROJECT_SOURCE_DIR}/tools/npy/npy_dictionary.cpp)
target_include_directories(npy_fuzzer PRIVATE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(npy_fuzzer PRIVATE ${sanitizers} -O1 -g)
target_link_options(npy_fuzzer PRIVATE ${sanitizers})

# libFuzzer adds what it finds to the first directory, which keeps the seeds as they are.
set(corpus ${CMAKE_CURRENT_BINARY_DIR}/npy_corpus)
file(MAKE_DIRECTORY ${corpus})
add_test(NAME npy_fuzzer
  COMMAND npy_fuzzer -max_total_time=20 -max_len=512 -seed=1 -verbosity=0 -print_final_stats=1
          -dict=${CMAKE_CURRENT_SOURCE_DIR}/npy.dict
          ${corpus} ${CMAKE_CURRENT_SOURCE_DIR}/npy_seeds)
set_tests_properties(npy_fuzzer PROPERTIES LABELS fuzz)
