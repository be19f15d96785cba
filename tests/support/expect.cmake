# Runs the rest of the arguments in ${WORK}, and leaves what they printed in `output`.
function(expect status pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK}
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT result STREQUAL status OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "Expected ${status} and '${pattern}' from ${ARGN}, got ${result}:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()
