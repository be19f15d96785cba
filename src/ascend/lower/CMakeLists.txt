add_library(tilecast_lowering STATIC
  builder.cpp
  division.cpp
  exponentials.cpp
  maths.cpp
  trigonometry.cpp)
target_link_libraries(tilecast_lowering PUBLIC tilecast_formula)
