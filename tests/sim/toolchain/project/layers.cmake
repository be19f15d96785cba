# Builds and runs a hand-written op_api/ layer that launches a stand-in and a neighbour's kernel.
cmake_minimum_required(VERSION 3.22)

set(WORK "${WORK}/a 层")
file(REMOVE_RECURSE ${WORK})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/layers/ DESTINATION ${WORK})
file(COPY ${SOURCE}/examples/add_project/ DESTINATION ${WORK}/add_sample)
set(ENV{TILECAST_CXX} ${COMPILER})
set(ENV{TILECAST_CACHE} ${WORK}/cache)
unset(ENV{LD_LIBRARY_PATH})

include(${CMAKE_CURRENT_LIST_DIR}/../../../support/expect.cmake)

file(READ ${WORK}/add_sample/main.cpp program)
string(REPLACE "aclnn_add_sample.h" "aclnnop/aclnn_square_sum.h" program "${program}")
string(REPLACE "AddSample" "SquareSum" program "${program}")
file(WRITE ${WORK}/main.cpp "${program}")

expect(0 "only its op_api layer is built" ${TILECAST} cc main.cpp square_sum -o square)
expect(0 "^11 24 39 56 75 96 \n$" ./square)
expect(1 "AddSample: [^\n]*not simulated[^\n]*Ascend310B1"
  ${CMAKE_COMMAND} -E env TILECAST_SIM_CHIP=Ascend310B1 ./square)

# A layer that wraps the generated function, under the name that this would have had.
set(wrapper ${WORK}/add_sample/op_api/aclnn_add_sample)
file(READ ${WORK}/square_sum/op_api/aclnn_square_sum.h header)
string(REPLACE "SquareSum" "AddSample" header "${header}")
file(WRITE ${wrapper}.h "${header}")
file(WRITE ${wrapper}.cpp [[
#include "aclnn_add_sample.h"
#include "aclnnInner_add_sample.h"
aclnnStatus aclnnAddSampleGetWorkspaceSize(const aclTensor* x, const aclTensor*, aclTensor* out,
                                           uint64_t* size, aclOpExecutor** executor) {
  return aclnnInnerAddSampleGetWorkspaceSize(x, x, out, size, executor);
}
aclnnStatus aclnnAddSample(void* space, uint64_t size, aclOpExecutor* executor, void* stream) {
  return aclnnInnerAddSample(space, size, executor, stream);
}
]])
expect(0 "^$" ${TILECAST} cc add_sample/main.cpp add_sample -o twice)
expect(0 "^2 4 6 8 10 12 \n$" ./twice)

# Two layers that share l0op::AddSample.
file(WRITE ${WORK}/other.cpp "#include <aclnn_add_sample.h>\nauto f = aclnnAddSampleGetWorkspaceSize;")
expect(0 "" ${TILECAST} cc main.cpp other.cpp square_sum add_sample -o both)
expect(0 "^11 24 39 56 75 96 \n$" ./both)

# If the layer needs what is not here, the generated function of the same signature serves.
file(APPEND ${wrapper}.cpp "void Absent();\nvoid Use() { Absent(); }\n")
expect(0 "Absent.*only generated" ${TILECAST} cc add_sample/main.cpp add_sample -o plain)
expect(0 "^11 22 33 44 55 66 \n$" ./plain)
