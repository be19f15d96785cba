add_library(tilecast_formula STATIC
  derivative.cpp
  evaluate.cpp
  graph_builder.cpp
  lexer.cpp
  literal.cpp
  parser.cpp
  primitive_table.cpp
  printer.cpp
  program_builder.cpp
  ranges.cpp
  scalar.cpp
  suggestions.cpp
  type_rules.cpp
  typing.cpp
  uniforms.cpp)
tilecast_compile_as_one(tilecast_formula)
target_link_libraries(tilecast_formula PUBLIC tilecast_core)
