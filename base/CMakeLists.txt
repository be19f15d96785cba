# Plumbing that the simulator and the tools share. It knows nothing of either.
add_library(tilecast_base STATIC
  input_file.cpp
  interruption.cpp
  output_file.cpp
  source_text.cpp
  temporary_file.cpp
  toolkit.cpp)
target_include_directories(tilecast_base PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tilecast_base PUBLIC fmt::fmt)
