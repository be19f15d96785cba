tilecast_add_test(formula_tests
  SOURCES
    derivative_test.cpp
    meaning_test.cpp
    properties.cpp
    random_test.cpp
    text_test.cpp
  LIBRARIES tilecast_formula)
target_compile_options(formula_tests PRIVATE -O0)
