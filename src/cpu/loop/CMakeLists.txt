add_library(tilecast_loops STATIC
  action.cpp
  builder.cpp
  interpreter.cpp
  lower/bf16.cpp
  lower/bool_steps.cpp
  lower/casts.cpp
  lower/float_steps.cpp
  lower/integer_steps.cpp
  lower/lower.cpp
  lower/range.cpp
  maker.cpp
  maths/exponential.cpp
  maths/logarithm.cpp
  maths/maths.cpp
  maths/power.cpp
  maths/trigonometry.cpp
  script.cpp)
target_link_libraries(tilecast_loops PUBLIC tilecast_formula hwy::hwy)
