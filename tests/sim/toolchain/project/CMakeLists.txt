# A program cannot link to a sanitized simulator unless it is built in the same way.
if(CMAKE_CROSSCOMPILING OR CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  return()
endif()

add_test(NAME projects
  COMMAND ${CMAKE_COMMAND}
    -DSOURCE=${PROJECT_SOURCE_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}
    -DTILECAST=$<TARGET_FILE:tilecast_cli>
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/projects.cmake)
