tilecast_add_test(ascend_lowering_tests SOURCES exact_test.cpp maths_test.cpp run.cpp words_test.cpp
  LIBRARIES tilecast_lowering tilecast_sim_test_support tilecast_test_data)
