add_library(tilecast_lowering STATIC
  builder.cpp)
target_link_libraries(tilecast_lowering PUBLIC tilecast_formula)
