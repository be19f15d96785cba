add_library(tilecast_loops STATIC
  action.cpp
  builder.cpp
  interpreter.cpp
  maths/exponential.cpp
  maths/logarithm.cpp
  maths/maths.cpp
  maths/power.cpp
  maths/trigonometry.cpp
  script.cpp)
target_link_libraries(tilecast_loops PUBLIC tilecast_formula hwy::hwy)
