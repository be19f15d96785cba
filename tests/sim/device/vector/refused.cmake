# Compiles SOURCE once, and looks in the errors for each of its "says:" comments.
execute_process(COMMAND ${COMPILER} -std=c++14 -fsyntax-only -I${INCLUDE} -x c++ ${SOURCE}
  ERROR_VARIABLE errors)
file(STRINGS ${SOURCE} lines REGEX "says: ")
string(REGEX MATCHALL "says: [^;]*" expected "${lines}")
if(NOT expected)
  message(FATAL_ERROR "${SOURCE} expects nothing")
endif()
foreach(words IN LISTS expected)
  string(REPLACE "says: " "" words "${words}")
  if(NOT errors MATCHES "error: static[^\n]*${words}")
    message(FATAL_ERROR "No error says '${words}':\n${errors}")
  endif()
endforeach()
