# A project for Ascend 950, in a repository that is laid out like the vendor's.
cmake_minimum_required(VERSION 3.22)

set(WORK ${WORK}/on_opbase)
file(REMOVE_RECURSE ${WORK})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/on_opbase/ DESTINATION ${WORK})
set(ENV{TILECAST_CXX} ${COMPILER})
set(ENV{TILECAST_CACHE} ${WORK}/cache)
unset(ENV{LD_LIBRARY_PATH})

include(${CMAKE_CURRENT_LIST_DIR}/../../../support/expect.cmake)

set(judge ${TILECAST} judge ops/math/plus --op add --no-broadcast --max-elements 100)
expect(2 "^[^\n]*needs the templates of hicann/opbase[^\n]*-I\n$" ${judge})
# Only a checkout that was found can give this error.
file(COPY ${WORK}/templates/ DESTINATION ${WORK}/broken)
file(WRITE ${WORK}/broken/pkg_inc/op_common/atvoss/elewise/elewise_tiling.h "#error found by -I\n")
expect(1 "found by -I" ${judge} -I broken/pkg_inc)

file(RENAME ${WORK}/templates ${WORK}/opbase)
expect(0 "opbase/src/[^\n]*elewise_tiling.cpp.*arch35/entry.cpp.*more than 8 axes.*PASSED" ${judge})
expect(1 "refuses the call" ${judge} --max-rank 10)
expect(0 "Ascend950[^\n]*64 vector cores" ${TILECAST} profile add f32:9 f32:9 --kernel ops/math/plus)

# A layer may pass a view only to a tiling function that reads its strides.
expect(0 "^$" ${TILECAST} cc views.cpp ops/math/plus -o views)
expect(0 "^1 5 9\n$" ./views 3 1)
expect(1 "y is not contiguous" ./views 1 2)

# The entry may lie in a namespace, ask whether an input is absent, take a place for its outputs'
# shapes, and be for Clang alone.
file(COPY ${WORK}/ops/math/plus/ DESTINATION ${WORK}/ops/math/odd)
file(READ ${WORK}/ops/math/odd/op_host/plus_def.cpp definition)
string(REPLACE "Output(" "Input(\"bias\").ParamType(ops::OPTIONAL).Follow(\"x\"); Output("
  definition "${definition}")
string(REPLACE "(kOutputName)" "(kOutputName).OutputShapeDependOnCompute()" definition "${definition}")
file(WRITE ${WORK}/ops/math/odd/op_host/plus_def.cpp "${definition}")
file(READ ${WORK}/ops/math/odd/op_kernel/arch35/entry.cpp entry)
string(REPLACE "extern \"C\"" "namespace inner {" entry "${entry}}\n")
string(REPLACE "GM_ADDR z" "GM_ADDR, GM_ADDR z, GM_ADDR" entry "${entry}")
# The host declares a struct of this name too.
file(APPEND ${WORK}/ops/math/odd/op_host/arch35/plus_tiling.cpp [[
#include "register/tilingdata_base.h"
BEGIN_TILING_DATA_DEF(Twice) TILING_DATA_FIELD_DEF(int64_t, count); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Plus, Twice)
]])
string(APPEND entry "struct Twice { long count; };\nREGISTER_TILING_DEFAULT(Twice);\n")
find_program(clang clang++)
if(clang)
  string(APPEND entry "#ifndef __clang__\nunknown name;\n#endif\n")
endif()
file(WRITE ${WORK}/ops/math/odd/op_kernel/arch35/entry.cpp
  "#if defined(DTYPE_BIAS) || !defined(DTYPE_Y)\n#error wrong macros\n#endif\n${entry}")
expect(0 "PASSED" ${TILECAST} judge ops/math/odd --op add --case "f32:9 f32:9")

# Only an operator that works in place may leave further results in its inputs.
set(in_place ${TILECAST} judge ops/math/plus --case "f32:9 f32:9" --op)
expect(2 "has 2 inputs and 1 outputs" ${in_place} "x, y: x + y, y * 0.5")
file(WRITE ${WORK}/ops/common/inc/op_api/plus_name.h "#define kOutputName \"x\"\n")
file(READ ${WORK}/ops/math/plus/op_kernel/arch35/entry.cpp entry)
file(WRITE ${WORK}/ops/math/plus/op_kernel/arch35/entry.cpp "#define HALVES_Y\n${entry}")
expect(0 "PASSED" ${in_place} "x, y: x + y, y * 0.5")
expect(1 "wrong-value" ${in_place} "x, y: x + y, y")
expect(1 "changed its input y" ${in_place} "x, y: x + y")

# Only a layer can mend a bool that is neither 0 nor 1.
file(READ ${WORK}/ops/math/plus/op_host/plus_def.cpp definition)
string(REPLACE DT_FLOAT DT_BOOL definition "${definition}")
file(WRITE ${WORK}/ops/math/plus/op_host/plus_def.cpp "${definition}")
string(REPLACE "__gm__ float" "__gm__ char" entry "${entry}")
file(WRITE ${WORK}/ops/math/plus/op_kernel/arch35/entry.cpp "${entry}")
set(bools ${TILECAST} judge ops/math/plus --op add --case "bool:99 bool:99")
expect(0 "neither 0 nor 1.*PASSED" ${bools})
file(REMOVE_RECURSE ${WORK}/ops/math/plus/op_api)
expect(1 "is 2, expected 1" ${bools})

# The repository's list gives only the settings that the CMake call lacks.
file(WRITE ${WORK}/ops/math/plus/CMakeLists.txt
  "add_kernel_sources(KERNEL_SRC arch35/entry AUTO_SYNC true)\n")
file(WRITE ${WORK}/ops/math/plus/op_kernel/arch35/entry.cpp
  "#if SIGN == -1 && !defined(TILECAST_SIM_NO_AUTO_SYNC)\n#error listed\n#endif\n")
expect(1 "error listed" ${bools})
