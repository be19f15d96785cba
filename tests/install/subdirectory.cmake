# Configures parent/, which holds the checks. Building it would only compile the library again.
cmake_minimum_required(VERSION 3.22)

# It takes the dependencies from wherever this build found them.
load_cache(${BUILD} READ_WITH_PREFIX ours_
  hwy_DIR fmt_DIR nlohmann_json_DIR hwy_SOURCE_DIR FMT_SOURCE_DIR nlohmann_json_SOURCE_DIR
  xbyak_DIR xbyak_SOURCE_DIR)

file(REMOVE_RECURSE ${WORK})
execute_process(
  COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/parent -B ${WORK} -G ${GENERATOR}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_BUILD_TYPE= -DTILECAST_SOURCE=${SOURCE}
    -Dhwy_DIR=${ours_hwy_DIR} -DFETCHCONTENT_SOURCE_DIR_HWY=${ours_hwy_SOURCE_DIR}
    -Dfmt_DIR=${ours_fmt_DIR} -DFETCHCONTENT_SOURCE_DIR_FMT=${ours_FMT_SOURCE_DIR}
    -Dxbyak_DIR=${ours_xbyak_DIR} -DFETCHCONTENT_SOURCE_DIR_XBYAK=${ours_xbyak_SOURCE_DIR}
    -Dnlohmann_json_DIR=${ours_nlohmann_json_DIR}
    -DFETCHCONTENT_SOURCE_DIR_NLOHMANN_JSON=${ours_nlohmann_json_SOURCE_DIR}
  COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND ${CMAKE_COMMAND} --install ${WORK} --prefix ${WORK}/prefix
  COMMAND_ERROR_IS_FATAL ANY)
if(EXISTS ${WORK}/prefix)
  message(FATAL_ERROR "tilecast added files to its parent's installation")
endif()
