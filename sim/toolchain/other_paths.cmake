# Build scripts look for CANN's files in places that differ between its versions. Each place gets a
# small file that leads to ours, since a wheel cannot hold symbolic links.

# In `content`, @up@ is the way from the file's folder to the toolkit's.
function(tilecast_toolkit_file path content)
  cmake_path(GET path PARENT_PATH folder)
  string(REGEX REPLACE "[^/]+" ".." up ${folder})
  string(REPLACE "@up@" ${up} content "${content}")
  file(GENERATE OUTPUT ${toolkit}/${path} CONTENT "${content}" FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ ${ARGN})
  if(TILECAST_INSTALL)
    install(FILES ${toolkit}/${path} DESTINATION ${toolkit_place}/${folder} PERMISSIONS
      OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ ${ARGN})
  endif()
endfunction()

foreach(part compiler tools)
  tilecast_toolkit_file(${part}/tikcpp/ascendc_kernel_cmake/ascendc.cmake [[
get_filename_component(_asc_file "${CMAKE_CURRENT_LIST_DIR}/@up@/cmake/ascendc.cmake" ABSOLUTE)
include("${_asc_file}")
]])
endforeach()
tilecast_toolkit_file(tools/tikicpulib/lib/cmake/tikicpulibConfig.cmake [[
get_filename_component(_asc_file "${CMAKE_CURRENT_LIST_DIR}/@up@/cmake/tikicpulibConfig.cmake" ABSOLUTE)
include("${_asc_file}")
]])
foreach(part acllib runtime aarch64-linux x86_64-linux)
  tilecast_toolkit_file(${part}/lib64/libascendcl.so "INPUT(@up@/lib64/libtilecast_sim.so)\n")
endforeach()
tilecast_toolkit_file(bin/setenv.bash [[
. "$(dirname -- "${BASH_SOURCE[0]:-$0}")/@up@/set_env.sh"
]])
foreach(compiler bin/ccec compiler/ccec_compiler/bin/bisheng compiler/ccec_compiler/bin/ccec
    aarch64-linux/ccec_compiler/bin/bisheng x86_64-linux/ccec_compiler/bin/bisheng)
  tilecast_toolkit_file(${compiler} [[
#!/bin/sh
exec "$(dirname -- "$0")/@up@/bin/bisheng" "$@"
]] OWNER_EXECUTE GROUP_EXECUTE WORLD_EXECUTE)
endforeach()
