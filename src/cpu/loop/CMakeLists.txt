add_library(tilecast_loops STATIC
  builder.cpp)
target_link_libraries(tilecast_loops PUBLIC tilecast_formula hwy::hwy)
