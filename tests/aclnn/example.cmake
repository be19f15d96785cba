# The example builds in both ways and runs on both back ends, and the library shows nothing of ours.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_sums)
  run(${CMAKE_COMMAND} -E env ${ARGN})
  if(NOT output STREQUAL "21 42 63 24 45 66 \n19 38 57 16 35 54 \n")
    message(FATAL_ERROR "${ARGN} printed:\n${output}")
  endif()
endfunction()

run(${TOOLKIT}/bin/bisheng ${SOURCE} -o ${WORK}/by_cc)
expect_sums(TILECAST_BACKEND=cpu ${WORK}/by_cc)
expect_sums(TILECAST_BACKEND=sim ${WORK}/by_cc)

run(${COMPILER} -std=c++11 -pedantic-errors ${SOURCE} -o ${WORK}/by_host
  -I${TOOLKIT}/include -L${TOOLKIT}/lib64 -lascendcl -lnnopbase -lopapi)
expect_sums(LD_LIBRARY_PATH=${TOOLKIT}/lib64 ${WORK}/by_host)

run(${NM} --dynamic --defined-only ${TOOLKIT}/lib64/libtilecast_opapi.so)
if(output MATCHES " _ZNK?8tilecast[^\n]*")
  message(FATAL_ERROR "libtilecast_opapi exports${CMAKE_MATCH_0}")
endif()
