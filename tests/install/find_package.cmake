# Installs, moves the installation, and builds a copy of examples/ against it.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE
    COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_output text)
  string(FIND "${output}" "${text}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "The output lacks:\n${text}")
  endif()
endfunction()

file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --config "${CONFIG}" --prefix ${WORK}/staged)
file(RENAME ${WORK}/staged ${WORK}/prefix)

file(COPY ${SOURCE}/examples DESTINATION ${WORK})
run(${CMAKE_COMMAND} -S ${WORK}/examples -B ${WORK}/build -G ${GENERATOR}
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${WORK}/prefix)
run(${CMAKE_COMMAND} --build ${WORK}/build)

run(${WORK}/build/four_operators)
expect_output("x + row\n    11    22    33\n    14    25    36\n")
expect_output("mask ? x : 0\n     1     0     3\n     4     0     6\n")
expect_output("row + 0.5\n  12.5  24.5  36.5\n  18.5  30.5  42.5\n")
expect_output("row[j]\n   101   202   303\n   -96  -195  -294\n")
expect_output("is refused") # An exception can be caught outside the library.

if(WITH_CLI)
  run(${WORK}/prefix/bin/tilecast --version)
  expect_output("tilecast ${VERSION}")
endif()
