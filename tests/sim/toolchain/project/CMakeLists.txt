if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(name projects layers on_opbase)
  add_test(NAME ${name}
    COMMAND ${CMAKE_COMMAND}
      -DSOURCE=${PROJECT_SOURCE_DIR}
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}
      -DTILECAST=$<TARGET_FILE:tilecast_cli>
      -DCOMPILER=${program_compiler}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
endforeach()
