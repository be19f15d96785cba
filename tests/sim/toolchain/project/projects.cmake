# Builds, runs, judges and profiles operator projects for real.
cmake_minimum_required(VERSION 3.22)

set(here ${CMAKE_CURRENT_LIST_DIR})
set(WORK "${WORK}/a 目录")
file(REMOVE_RECURSE ${WORK})
file(COPY ${here}/repository ${SOURCE}/examples/add_project DESTINATION ${WORK})
set(log ${WORK}/compiler.log)
file(WRITE ${WORK}/logged "#!/bin/sh\necho \"$@\" >>'${log}'
if [ -e '${WORK}/trouble' ]; then . '${WORK}/trouble'; fi\nexec '${COMPILER}' \"$@\"\n")
file(CHMOD ${WORK}/logged PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set(ENV{TILECAST_CXX} ${WORK}/logged)
set(ENV{XDG_CACHE_HOME} ${WORK}/cache)
unset(ENV{TILECAST_CACHE})
unset(ENV{LD_LIBRARY_PATH})

include(${CMAKE_CURRENT_LIST_DIR}/../../../support/expect.cmake)

# Checks how many sources were compiled since the last call.
function(expect_compiled wanted)
  file(STRINGS ${log} lines REGEX " -c " ENCODING UTF-8)
  list(FILTER lines EXCLUDE REGEX "-driver.o ") # Our own kernel, which the judge compares with.
  list(LENGTH lines count)
  if(NOT count EQUAL wanted)
    message(FATAL_ERROR "Expected ${wanted} compilations, got ${count}:\n${lines}")
  endif()
  file(WRITE ${log} "")
endfunction()

function(edit file old new)
  file(READ ${WORK}/${file} text)
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE ${WORK}/${file} "${text}")
endfunction()

# Tiling data by macros, plain keys, and every kind of input.
expect(0 "^$" ${TILECAST} cc ${here}/call_scale.cpp repository/scale -DFIRST_KEY=3 -lcust_opapi
  -o scale)
expect_compiled(3)
expect(0 "^27 49\n27 49\n$" sh -c "./scale 2 2 & ./scale 2 2 && wait")
expect_compiled(1)
expect(0 "^138 271\n$" ./scale 3 2 bias)
expect(0 "tilecast: aclnnScale: .* a run destroys one that is not repeatable"
  ${CMAKE_COMMAND} -E env RUN_TWICE=1 ./scale 2 2)
expect(0 "scale.cpp:24: warning: index 8 is outside an array of type 'float ?.8.'" ./scale 8 2)
expect(1 "scale.cpp:24: error: index 9 is outside" ./scale 9 2)
expect(0 "status 561002" ./scale 0 2)
expect(0 "op_kernel/scale.cpp:17: warning: a pointer reads bytes 8 to 11" ./scale 2 3 bias)
expect_compiled(0)
expect(0 "key 9, which no TILING_KEY_IS.*status 161002" ./scale -1 2)
expect_compiled(1)
file(WRITE ${WORK}/by_hand.cpp "\nint main() { aclnnScaleByHandGetWorkspaceSize(0, 0, 0); }\n")
expect(1 "by_hand.cpp:2:.*hand-written.*aclnnScaleGetWorkspaceSize"
  ${TILECAST} cc by_hand.cpp repository/scale -DFIRST_KEY=3)
expect(2 "not an operator project" ${TILECAST} cc by_hand.cpp repository)
edit(repository/scale/op_kernel/scale.cpp "+ extra" "+ set_mask_count()")
expect(0 "scale.cpp:18:[^\n]*raw intrinsic.*status 561003" ./scale 2 2)
expect_compiled(1)

# Tiling and kernel code from another operator of the repository.
expect(0 "PASSED" ${TILECAST} judge repository/sum --op add --case "f32:5 f32:5")
expect_compiled(5)

# A plain struct and template keys.
expect(0 "^$" ${TILECAST} cc add_project/main.cpp add_project -o add)
expect(0 "^11 22 33 44 55 66 \n$" ./add)
expect_compiled(4)
expect(0 "add_sample\n" ${TILECAST} profile add f32:300 f32:300 --kernel add_project)
set(judge ${TILECAST} judge add_project --op add)
expect(1 "refuses the call" ${judge} --case "f32:3x5 f32:5")
expect(2 "none of the chosen dtypes" ${judge} --dtypes i32)
expect(2 "has 2 inputs" ${TILECAST} judge add_project --op where)
expect_compiled(0)
expect(0 "" ${judge} --no-broadcast --max-elements 2000)
expect_compiled(1)
edit(add_project/op_kernel/add_sample_tiling.h "2048" "1024")
expect(0 "" ${judge} --case "f32:5000 f32:5000 cores=2")
expect_compiled(2)

set(one_case ${judge} --case "f32:8 f32:8")
expect(0 "PASSED" ${one_case})
expect_compiled(1)

# Copies are passed over, or refused where the vendor's build gives no answer.
set(host ${WORK}/add_project/op_host)
set(kernel ${WORK}/add_project/op_kernel)
foreach(folder old .ipynb_checkpoints build_out first_try)
  file(COPY ${host}/add_sample.cpp DESTINATION ${host}/${folder})
  file(WRITE ${host}/${folder}/helper.cpp "#error stale\n")
  file(WRITE ${kernel}/${folder}/add_sample.cpp "#error stale\n")
endforeach()
expect(0 "\n\nbuilt: [^\n]*op_host/add_sample.cpp\nbuilt: [^\n]*op_kernel/add_sample.cpp\nnot" ${one_case})
file(COPY_FILE ${host}/add_sample.cpp "${host}/add_sample copy.cpp")
expect(2 "add_sample copy.cpp' and '[^\n]*add_sample.cpp' have [A-Z_]*.AddSample." ${one_case})
file(WRITE ${host}/CMakeLists.txt "set(sources \${CMAKE_CURRENT_SOURCE_DIR}/add_sample.cpp)\n")
expect(0 "op_kernel/add_sample.cpp" ${one_case} --json)
file(WRITE ${kernel}/add_sample/add_sample.cpp "#error stale\n")
expect(2 "both '[^\n]*add_sample/add_sample.cpp' and" ${one_case})
file(REMOVE_RECURSE ${kernel}/add_sample)
expect_compiled(1) # The kernel could have included one of the new files.

# A damaged cache is built again.
expect(0 "" find cache -type f "(" -name "*.so" -o -name "*.asc" ")" -exec truncate -s 100 {} +)
expect(0 "PASSED" ${one_case})
expect_compiled(1)

# A header that hides another. The kernel has the name of a function in <stdlib.h>, and its
# shape function is a stub.
file(COPY ${SOURCE}/examples/add_project/ DESTINATION ${WORK}/div)
edit(div/op_host/add_sample.cpp "class AddSample" "class Div")
edit(div/op_host/add_sample.cpp "AddSample(" "Div(")
edit(div/op_host/add_sample.cpp "(AddSample)" "(Div)")
edit(div/op_host/add_sample.cpp "SetInferShape(InferShape)"
  "SetInferShape([](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; })")
file(RENAME ${WORK}/div/op_kernel/add_sample.cpp ${WORK}/div/op_kernel/div.cpp)
edit(div/op_kernel/div.cpp "void add_sample(" "void div(")
edit(div/op_kernel/div.cpp "    Add(out" "#include <choice.h>\n    CHOICE(out")
file(WRITE ${WORK}/late/choice.h "#define CHOICE Add\n")
set(div ${TILECAST} judge div --op add --case "f32:8 f32:8" -I early -I late)
expect(0 "warning: Div infers [^\n]*the reference has \\[8\\].*PASSED" ${div})
file(WRITE ${WORK}/early/choice.h "#define CHOICE Sub\n")
expect(1 "wrong-value" ${div})
expect_compiled(3)

# A project runs on a chip that it names.
file(COPY ${SOURCE}/examples/add_project/ DESTINATION ${WORK}/edge)
edit(edge/op_host/add_sample.cpp "AddConfig(\"ascend910b\")"
  "AddConfig(\"ascend910\").AddConfig(\"ascend310b\").AddConfig(\"ascend310p\")")
set(edge ${TILECAST} judge edge --op add --case "f32:9 f32:9")
expect(0 "^Ascend310B1 has no timing data[^\n]*\n\n.*PASSED" ${edge})
expect(1 "Ascend 310P has no DataCopyPad.*--chip 310P1" ${edge} --chip 310P1)
expect(2 "registered for [^\n]*, but the chosen chip is Ascend910B4" ${edge} --chip 910B4)
expect(2 "Ascend310B1 has no timing data" ${TILECAST} profile add f32:9 f32:9 --kernel edge)
expect(0 "^$" ${TILECAST} cc edge/main.cpp edge -o on_edge)
expect(0 "^11 22 33 44 55 66 \n$" ./on_edge)

# What is wrong with the machine is no compile error, whichever part of a project meets it.
function(expect_trouble script pattern)
  file(WRITE ${WORK}/trouble "${script}")
  expect(2 "${pattern}" ${ARGN})
  file(REMOVE ${WORK}/trouble)
endfunction()
file(WRITE ${WORK}/one.asc "int main() {}\n")
set(full_disk "echo 'a.s: Fatal error: No space left on device' >&2; exit 1")
expect_trouble("${full_disk}" "cannot work on this machine" ${TILECAST} cc one.asc)
expect_trouble("${full_disk}" "No space left" ${one_case} -DNEW)
expect_trouble("kill -9 $$" "signal 9" ${judge} --case "f32:8 f32:8" -DNEW)
file(WRITE ${WORK}/early/choice.h "#define CHOICE Mul\n")
expect_trouble("kill -9 $$" "signal 9" ${div})
expect(2 "cannot run 'absent'" ${CMAKE_COMMAND} -E env TILECAST_CXX=absent ${one_case})
file(WRITE ${WORK}/one.asc "#error No space left on device\n")
expect(1 "No space left" ${TILECAST} cc one.asc)
file(WRITE ${log} "")

# Trimming spares what fits, what is in use, and what is not the cache's.
set(stale cache/tilecast/0123456789abcdef0123456789abcdef)
file(WRITE ${WORK}/${stale}/lock "")
file(WRITE ${WORK}/cache/tilecast/notes/lock "")
expect(0 "" find cache -type f -exec touch -d "2 hours ago" {} +)
edit(add_project/op_kernel/add_sample.cpp "#include" "\n#include")
expect(2 "TILECAST_CACHE_MIB must be" ${CMAKE_COMMAND} -E env TILECAST_CACHE_MIB=1G ${one_case})
expect(0 "" ${one_case})
expect(0 "" test -e ${stale})
edit(add_project/op_kernel/add_sample.cpp "#include" "\n#include")
expect(0 "" ${CMAKE_COMMAND} -E env TILECAST_CACHE_MIB=0 ${one_case})
expect(1 "" test -e ${stale})
expect(0 "" test -e cache/tilecast/notes/lock)
expect(0 "" ${one_case})
expect_compiled(2)

expect(0 "^$" ${TILECAST} cc --run-mode=cpu ${here}/unit_test.cpp -o unit_test)
expect(0 "^12$" ./unit_test)
