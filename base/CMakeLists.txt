# Plumbing that the simulator and the tools share. It knows nothing of either. It does without fmt,
# so that the compiler driver needs no shared library.
add_library(tilecast_base STATIC
  cache.cpp
  cache_trim.cpp
  files.cpp
  input_file.cpp
  interruption.cpp
  json.cpp
  output_file.cpp
  process.cpp
  shell.cpp
  source_text.cpp
  temporary_file.cpp
  temporary_folder.cpp)
target_include_directories(tilecast_base PUBLIC ${PROJECT_SOURCE_DIR})
tilecast_compile_as_one(tilecast_base)
target_link_libraries(tilecast_base PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
