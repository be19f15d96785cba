# Runs the compiler for real. COMPILER is the host's; with GENERATOR, the example is built too.
cmake_minimum_required(VERSION 3.22)

set(here ${CMAKE_CURRENT_LIST_DIR})
set(ENV{TILECAST_CXX} ${COMPILER})
unset(ENV{LD_LIBRARY_PATH})
set(WORK "${WORK}/a 目录")
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

include(${CMAKE_CURRENT_LIST_DIR}/../../../support/expect.cmake)

string(ASCII 239 187 191 byte_order_mark)
file(WRITE ${WORK}/main.cpp "${byte_order_mark}#include \"launches.asc\"\r\n")
expect(0 "^$" ${TILECAST} cc main.cpp -I${here} -std=c++14 -Wall -Wextra -MMD -o launches)
expect(0 "^launches:.*launches.asc" ${CMAKE_COMMAND} -E cat launches.d)
expect(0 "^$" ./launches)
expect(1 "launches.asc:58: error: .*dynamic UB" ./launches dynamic)
expect(2 "overwrite" ${TILECAST} cc main.cpp -o ./main.cpp)

expect(0 "^$" ${TILECAST} cc ${here}/built_ins.asc -std=c++14 -Wall -Wextra -o built_ins)
expect(0 "^6400 2048.800.0/2 -0.5.1/2 -1.5.$" ./built_ins)
expect(1 "^[^\n]*built_ins.asc:18: error: 'BilinearInterpolation' [^\n]* not simulate[^\n]*\n$"
  ${TILECAST} cc -fsyntax-only --no-device-rules -DUNSUPPORTED ${here}/built_ins.asc)

expect(0 "" ${TILECAST} cc ${here}/old_spellings.asc --run-mode=cpu --cce-enable-sanitizer
  --gcc-toolchain=/usr -mllvm -api-deps-filter -o old_spellings)
expect(0 "^1 2\n$" ./old_spellings)

file(WRITE ${WORK}/parts.cpp [[
  #include "lib/math/kernel_operator_sin_intf.h"
  #include "tiling/math/sin_tiling.h"
  #include "adv_api/activation/gelu.h"
  #include "lib/normalization/layernorm_tiling.h"
  #include "basic_api/kernel_tpipe.h"
  auto* sizes = AscendC::GetSinMaxMinTmpSize;
  AscendC::TPipe* owner;]])
expect(0 "^$" ${TILECAST} cc -fsyntax-only parts.cpp)

expect(1 "half|Float16" ${TILECAST} cc -fsyntax-only ${here}/refused.asc)
string(REGEX MATCHALL "refused.asc:[0-9]+:[0-9]+: error" lines "${output}")
list(TRANSFORM lines REPLACE "refused.asc:([0-9]+).*" "\\1")
list(REMOVE_DUPLICATES lines)
list(SORT lines)
if(NOT lines STREQUAL "2;3;5;9")
  message(FATAL_ERROR "Errors at lines ${lines}:\n${output}")
endif()

# The other architectures: what they add works, and what they lack is reported where it is reached.
expect(0 "^$" ${TILECAST} cc ${here}/chips.asc --npu-arch=dav-3002 -Wall -Wextra -o on_310b)
expect(0 "^Ascend310B1 300 3 1 1 0 253952\nright\n$" ./on_310b)
expect(0 "^Ascend310B4 " ${CMAKE_COMMAND} -E env TILECAST_SIM_CHIP=310b4 ./on_310b)
expect(1 "Ascend 310B has no Tanh.*on Ascend 310B, Add takes only.*Ascend 310B has no scalar Cast"
  ./on_310b lacking)
expect(0 "^$" ${TILECAST} cc ${here}/chips.asc --cce-aicore-arch=dav-m200 -o on_310p)
expect(0 "^Ascend310P3 200 2 8 8 7 262144\nright\n$" ./on_310p)
expect(1 "310P has no DataCopyPad.*310P has no ShiftLeft.*310P has no Cast from float to half with"
  ./on_310p lacking)
expect(2 "timing data" ${TILECAST} profile -- ./on_310p)

if(GENERATOR)
  # Ascend 950 beside Atlas A2 in one program. The flag adds 6 KiB to its UB.
  expect(0 "^$" ${TILECAST} cc -c ${here}/two_chips.asc -o for_a2.o --no-device-rules --keep-remarks)
  expect(0 "^$" ${TILECAST} cc for_a2.o ${here}/two_chips.asc --cce-disable-vf-stack-reserved-ubuf
    --cce-simd-vf-fusion=true --npu-arch=dav-3510 -Wall -Wextra -o on_both)
  expect(0 "^Ascend950PR_9589 310 3510 64 32 253952\n16 1\n$" ./on_both)
  expect(0 "^Ascend950DT_950x 310 3510 16 " ${CMAKE_COMMAND} -E env TILECAST_SIM_CHIP=950dt_950x ./on_both)
  expect(1 "UB ends after 260096 bytes" ./on_both beyond)
  expect(1 "two_chips.asc:21: error: 'Mutex' needs Ascend 950"
    ${TILECAST} cc -fsyntax-only -DWITH_MUTEX ${here}/two_chips.asc)

  file(COPY ${SOURCE}/examples/ascend_add DESTINATION ${WORK})
  expect(0 "" ${CMAKE_COMMAND} -S ascend_add -B build -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${BUILD})
  expect(0 "" ${CMAKE_COMMAND} --build build)
  foreach(length 1 25 128 100003)
    expect(0 "^${length} elements[^\n]* 0 wrong[^\n]*\n$" build/add ${length} 1000)
  endforeach()
  expect(1 "add.asc:[0-9]+: error: .*ub-overflow" build/add 100 20000)

  file(COPY ${here}/kernel_library DESTINATION ${WORK})
  expect(0 "" bash -c [[. "$0" && exec "$@"]] ${BUILD}/lib/tilecast/cann/bin/setenv.bash
    ${CMAKE_COMMAND} -S kernel_library -B kernel_library/build -G ${GENERATOR})
  expect(0 "" ${CMAKE_COMMAND} --build kernel_library/build)
  expect(0 "^116 121\n$" kernel_library/build/fill 16)
  expect(1 "fill.asc:7: error: .*out-of-bounds" kernel_library/build/fill 64)

  configure_file(${here}/cpu_debug.asc ${WORK}/debug/main.cpp COPYONLY)
  file(WRITE ${WORK}/debug/CMakeLists.txt [[
    cmake_minimum_required(VERSION 3.16)
    project(debug CXX)
    find_package(tikicpulib REQUIRED)
    add_executable(store main.cpp)
    target_link_libraries(store PRIVATE ascendcl tikicpulib::Ascend910B4-1)]])
  expect(0 "" ${CMAKE_COMMAND} -S debug -B debug/build -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${BUILD})
  expect(0 "" ${CMAKE_COMMAND} --build debug/build)
  expect(0 "^7 1$" debug/build/store)
  expect(1 "main.cpp:5: error: .*out-of-bounds" debug/build/store overrun)
endif()
