tilecast_add_test(sim_driver_tests SOURCES kernel_library_test.cpp rewrite_test.cpp unsupported_test.cpp
  LIBRARIES tilecast_driver)
target_compile_definitions(sim_driver_tests PRIVATE TOOLKIT="${PROJECT_BINARY_DIR}/lib/tilecast/cann")
target_compile_options(sim_driver_tests PRIVATE -O0)

if(NOT TILECAST_BUILD_CLI OR CMAKE_CROSSCOMPILING)
  return()
endif()

function(tilecast_add_program_test name compiler generator)
  add_test(NAME ${name}
    COMMAND ${CMAKE_COMMAND}
      -DSOURCE=${PROJECT_SOURCE_DIR}
      -DBUILD=${PROJECT_BINARY_DIR}
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}
      -DTILECAST=$<TARGET_FILE:tilecast_cli>
      -DCOMPILER=${compiler}
      -DGENERATOR=${generator}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/programs.cmake)
endfunction()

tilecast_add_program_test(sim_cc ${program_compiler} ${CMAKE_GENERATOR})
find_program(TILECAST_CLANG clang++)
if(TILECAST_CLANG AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  tilecast_add_program_test(sim_cc_clang ${TILECAST_CLANG} "")
endif()

if(TILECAST_CLANG)
  add_test(NAME sim_device_rules
    COMMAND ${CMAKE_COMMAND}
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}/sim_device_rules
      -DTILECAST=$<TARGET_FILE:tilecast_cli>
      -DCOMPILER=${CMAKE_CXX_COMPILER}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/device_rules.cmake)
endif()
