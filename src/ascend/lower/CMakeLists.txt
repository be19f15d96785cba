add_library(tilecast_lowering STATIC
  builder.cpp
  casts.cpp
  choices.cpp
  division.cpp
  exponentials.cpp
  floats.cpp
  held.cpp
  integers.cpp
  lower.cpp
  maths.cpp
  native.cpp
  trigonometry.cpp
  word_pairs.cpp)
tilecast_compile_as_one(tilecast_lowering)
target_link_libraries(tilecast_lowering PUBLIC tilecast_formula)
