# Built from the reader's sources alone, so it needs neither the library nor its compile time.
tilecast_add_fuzzer(npy SECONDS 20 SOURCES
  npy_fuzzer.cpp
  ${PROJECT_SOURCE_DIR}/tools/npy/npy.cpp
  ${PROJECT_SOURCE_DIR}/tools/npy/npy_dictionary.cpp)
