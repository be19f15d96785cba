# Compares the findings in device_rules.asc with the rules that its lines name.
cmake_minimum_required(VERSION 3.22)

set(source ${CMAKE_CURRENT_LIST_DIR}/device_rules.asc)
set(ENV{TILECAST_CXX} ${COMPILER})
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

include(${CMAKE_CURRENT_LIST_DIR}/../../../support/expect.cmake)

# The last output must hold just the rules that are named under the line `opening`.
function(expect_findings opening severity)
  file(READ ${source} text)
  string(REGEX REPLACE "[][;]" "" text "${text}")
  string(REPLACE "\n" ";" lines "${text}")
  set(number 0)
  foreach(line IN LISTS lines)
    math(EXPR number "${number} + 1")
    if(line MATCHES "^#if(n?)def")
      set(section "${line}")
    elseif(section STREQUAL opening AND line MATCHES "  // ([a-z0-9 -]+)$")
      string(REPLACE " " ";" rules "${CMAKE_MATCH_1}")
      list(TRANSFORM rules PREPEND "${number} ${severity} ")
      list(APPEND wanted ${rules})
    endif()
  endforeach()
  string(REPLACE ";" "," printed "${output}")
  string(REGEX REPLACE "\\[([a-z0-9-]+)\\]\n  fix" "<\\1>" printed "${printed}")
  string(REGEX REPLACE "[][]" "" printed "${printed}")
  string(REGEX MATCHALL "asc:[0-9]+: [^\n]*<[a-z0-9-]+>" found "${printed}")
  list(TRANSFORM found REPLACE "^asc:([0-9]+): ([a-z]+):.*<(.*)>$" "\\1 \\2 \\3")
  if(NOT severity STREQUAL note)
    list(FILTER found EXCLUDE REGEX " note ")
  endif()
  list(SORT wanted)
  list(SORT found)
  if(NOT wanted OR NOT found STREQUAL wanted)
    message(FATAL_ERROR "Wanted ${wanted}\nFound ${found}\n${output}")
  endif()
endfunction()

expect(1 "" ${TILECAST} cc -w -c ${source} -o faulty.o)
expect_findings("#ifndef MENDED" error)
if(EXISTS ${WORK}/faulty.o)
  message(FATAL_ERROR "A refused source left its object")
endif()

set(check ${TILECAST} cc -w -fsyntax-only)
expect(0 "^$" ${check} --strict -DMENDED ${source})
expect(1 "" ${check} -DMENDED -DMALFORMED ${source})
expect_findings("#ifdef MALFORMED" error)
expect(0 "" ${check} -DMENDED -DDOUBTFUL ${source})
expect_findings("#ifdef DOUBTFUL" warning)

set(source ${CMAKE_CURRENT_LIST_DIR}/vector_rules.asc)
expect(1 "" ${check} --npu-arch=dav-3510 ${source})
expect_findings("#ifndef MENDED" error)
expect(0 "" ${check} --npu-arch=dav-3510 --strict -DMENDED -DSLOW ${source})
expect_findings("#ifdef SLOW" note)
expect(0 "" ${check} --npu-arch=dav-3510 -DMENDED -DDOUBTFUL ${source})
expect_findings("#ifdef DOUBTFUL" warning)

file(WRITE ${WORK}/cast.asc "__aicore__ void Set(float* p) { *(__gm__ float*)p = 0; }")
expect(1 "^cast.asc:1: error: .*address-space" ${check} cast.asc)

file(WRITE ${WORK}/table.asc "template <class T> __aicore__ void Set(__gm__ T* p) { *p = 0; }
using Setter = void (*)(__gm__ int*);
__global__ __vector__ void Pick(__gm__ int* p) { Setter all[] = {Set<int>, Set}; all[*p](p); }")
expect(0 "^table.asc:3: warning: [^\n]*function-pointer" ${check} table.asc)

# The toolkit's headers are its own under any path.
cmake_path(GET TILECAST PARENT_PATH bin)
file(CREATE_LINK ${bin}/../lib/tilecast/cann ${WORK}/latest SYMBOLIC)
file(WRITE ${WORK}/linked.asc
  "#include \"kernel_operator.h\"\n__aicore__ long Core() { return AscendC::GetBlockIdx(); }")
expect(0 "^$" ${check} -isystem ${WORK}/latest/include linked.asc)

file(WRITE ${WORK}/doubtful.asc "__aicore__ int Twice(int block_num) { return 2 * block_num; }")
expect(1 "^doubtful.asc:1: warning: .*built-in-name" ${check} --strict doubtful.asc)

set(unchecked "^tilecast: note: the device rules were not checked: [^\n]*")
file(WRITE "${WORK}/a: 头.h" "__aicore__ float Widen(unsigned n) { return n; }")
file(WRITE ${WORK}/header.asc "#include \"a: 头.h\"")
expect(1 "^a: 头.h:1: error: .*unsigned-float-cast" ${check} header.asc)
expect(0 "${unchecked}turned off\n$" ${check} --no-device-rules header.asc)
expect(0 "${unchecked}install Clang[^\n]*\n$"
  ${CMAKE_COMMAND} -E env TILECAST_CLANG=${WORK}/absent ${check} header.asc)

# What only Clang refuses is not the user's error.
file(WRITE ${WORK}/other.asc "#ifdef __clang__\nunknown name;\n#endif")
if(NOT COMPILER MATCHES "clang")
  expect(0 "${unchecked}other.asc:2\n$" ${check} other.asc)
endif()
