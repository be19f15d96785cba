# The shared library exports the public API and nothing else.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND ${NM} --dynamic --defined-only --demangle ${LIBRARY}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" names "${listing}")
list(TRANSFORM names REPLACE "^[0-9a-f]+ . (typeinfo for |typeinfo name for |vtable for )?" "")
list(TRANSFORM names REPLACE "(\\[abi:|\\().*" "")
# Whether an exception's inline constructors and destructor are emitted is the optimiser's choice.
list(TRANSFORM names REPLACE "Error::(~?[A-Za-z]*Error|invalid_argument)$" "Error")
list(REMOVE_DUPLICATES names)
list(SORT names)

set(expected
  DeviceError Error Formula::Formula Formula::operator Formula::text TypeError ValueError
  add addr call_operator fused_mul_add_add get_num_threads mul set_num_threads where)
list(TRANSFORM expected PREPEND "tilecast::")
if(NOT names STREQUAL expected)
  message(FATAL_ERROR "Expected ${expected}, but the library exports:\n${listing}")
endif()
