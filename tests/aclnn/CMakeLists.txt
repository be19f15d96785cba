tilecast_add_test(aclnn_tests SOURCES aclnn_test.cpp layer_test.cpp
  LIBRARIES tilecast_opapi tilecast_sim_test_support)
target_precompile_headers(aclnn_tests REUSE_FROM tilecast_sim_test_support)
set_target_properties(aclnn_tests PROPERTIES POSITION_INDEPENDENT_CODE OFF)

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME aclnn_example
    COMMAND ${CMAKE_COMMAND}
      -DSOURCE=${PROJECT_SOURCE_DIR}/examples/aclnn_add.cpp
      -DTOOLKIT=$<TARGET_FILE_DIR:tilecast_cc>/..
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}
      -DCOMPILER=${program_compiler}
      -DNM=${CMAKE_NM}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/example.cmake)
endif()
