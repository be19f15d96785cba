add_library(tilecast_loops STATIC
  action.cpp
  builder.cpp
  interpreter.cpp
  script.cpp)
target_link_libraries(tilecast_loops PUBLIC tilecast_formula hwy::hwy)
