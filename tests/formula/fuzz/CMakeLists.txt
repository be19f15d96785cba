# Built from the sources, since the library has no hooks for the fuzzer's coverage.
get_target_property(sources tilecast_formula SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/formula/)
tilecast_add_fuzzer(formula SECONDS 10 SOURCES
  formula_fuzzer.cpp ../properties.cpp ${PROJECT_SOURCE_DIR}/src/core/number.cpp ${sources})
target_link_libraries(formula_fuzzer PRIVATE fmt::fmt)
