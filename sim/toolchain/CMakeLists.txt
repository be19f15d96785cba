# The folder that is shaped like a CANN toolkit. It has the same place in the build tree as under an
# install prefix.
set(toolkit_place lib/tilecast/cann)
set(toolkit ${PROJECT_BINARY_DIR}/${toolkit_place})

add_subdirectory(driver)

# All that `tilecast cc` needs. The compiler alone is enough for --rewrite-only.
add_custom_target(tilecast_toolkit)
add_dependencies(tilecast_toolkit tilecast_cc)

# tilecast_toolkit_library(TARGET [vendor's name...]) puts a library in the toolkit. The vendor's
# names for it are linker scripts, since a wheel cannot hold symbolic links.
function(tilecast_toolkit_library target)
  set(place lib/tilecast/cann/lib64)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${place}>
    ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${place}>
    INSTALL_RPATH "$ORIGIN;$ORIGIN/../../.."  # The second has a wheel's copies of fmt and Highway.
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(tilecast_toolkit ${target})
  set(aliases "")
  foreach(name ${ARGN})
    list(APPEND aliases ${PROJECT_BINARY_DIR}/${place}/lib${name}.so)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${place}/lib${name}.so
      CONTENT "INPUT(-l${target} -ltilecast_sim)\n")
  endforeach()
  if(TILECAST_INSTALL)
    install(TARGETS ${target} DESTINATION ${place})
    install(FILES ${aliases} DESTINATION ${place})
  endif()
endfunction()

# Adds what a folder holds to the toolkit's headers.
function(tilecast_toolkit_headers folder)
  set(place lib/tilecast/cann/include)
  if(IS_SYMLINK ${PROJECT_BINARY_DIR}/${place})  # From an older build; it leads into the sources.
    file(REMOVE ${PROJECT_BINARY_DIR}/${place})
  endif()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${place})
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER entries EXCLUDE REGEX "\\.txt$")
  foreach(entry ${entries})
    file(CREATE_LINK ${folder}/${entry} ${PROJECT_BINARY_DIR}/${place}/${entry} SYMBOLIC)
  endforeach()
  if(TILECAST_INSTALL)
    install(DIRECTORY ${folder}/ DESTINATION ${place}
      PATTERN .clang-tidy EXCLUDE PATTERN *.txt EXCLUDE)
  endif()
endfunction()

# Sets `result` to the paths that a pattern stands for. Braces hold alternatives, as in a shell.
function(tilecast_expand_braces pattern result)
  set(paths "")
  if(pattern MATCHES "^([^{]*){([^}]*)}(.*)$")
    set(start "${CMAKE_MATCH_1}")
    string(REPLACE "," ";" choices "${CMAKE_MATCH_2}")
    tilecast_expand_braces("${CMAKE_MATCH_3}" ends)
    foreach(choice IN LISTS choices)
      list(TRANSFORM ends PREPEND "${start}${choice}" OUTPUT_VARIABLE some)
      list(APPEND paths ${some})
    endforeach()
  else()
    set(paths "${pattern}")
  endif()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Makes the headers that `list` names, and adds them to the toolkit's.
function(tilecast_forwarding_headers list)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/forwarding)
  file(STRINGS ${list} lines REGEX "^[^#]")
  foreach(line IN LISTS lines)
    if(line MATCHES "^\\[(.*)\\]$")
      set(real ${CMAKE_MATCH_1})
    else()
      tilecast_expand_braces(${line} paths)
      foreach(path IN LISTS paths)
        file(CONFIGURE OUTPUT ${folder}/${path} CONTENT "#include <${real}>\n")
      endforeach()
    endif()
  endforeach()
  tilecast_toolkit_headers(${folder})
endfunction()

# A project that links its kernels with the host's compiler names this library for them.
tilecast_toolkit_library(tilecast_sim_hooks ascendc_runtime)
tilecast_toolkit_library(tilecast_sim
  acl_op_compiler acl_rt ascend_dump ascendalog ascendcl c_sec error_manager
  graph_base mmpa nnopbase platform profapi register runtime runtime_camodel tiling_api
  unified_dlog)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH sim)
tilecast_toolkit_headers(${sim}/include)
tilecast_forwarding_headers(${sim}/include/forwarding_headers.txt)

include(architectures.cmake)
include(other_paths.cmake)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cmake ${toolkit}/cmake SYMBOLIC)
file(MAKE_DIRECTORY ${toolkit}/python/site-packages)
file(CREATE_LINK ${sim}/torch_npu ${toolkit}/python/site-packages/torch_npu SYMBOLIC)
configure_file(set_env.sh ${toolkit}/set_env.sh COPYONLY)
configure_file(${sim}/host/instrumentation/flags.cmake ${toolkit}/libexec/flags.cmake COPYONLY)
configure_file(driver/vendor_names.txt ${toolkit}/libexec/vendor_names.txt COPYONLY)
configure_file(tilecast_gdb.py ${toolkit}/libexec/tilecast_gdb.py COPYONLY)
foreach(package ASC tikicpulib)
  set(config lib/cmake/${package}/${package}Config.cmake)
  configure_file(forward.cmake ${PROJECT_BINARY_DIR}/${config} COPYONLY)
  if(TILECAST_INSTALL)
    install(FILES ${PROJECT_BINARY_DIR}/${config} DESTINATION lib/cmake/${package})
  endif()
endforeach()

if(TILECAST_INSTALL)
  install(TARGETS tilecast_cc DESTINATION ${toolkit_place}/bin)
  install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cmake DESTINATION ${toolkit_place}
    PATTERN .clang-tidy EXCLUDE)
  install(DIRECTORY ${sim}/torch_npu DESTINATION ${toolkit_place}/python/site-packages
    PATTERN __pycache__ EXCLUDE)
  install(FILES set_env.sh DESTINATION ${toolkit_place})
  install(FILES ${sim}/host/instrumentation/flags.cmake driver/vendor_names.txt tilecast_gdb.py
    DESTINATION ${toolkit_place}/libexec)
endif()

add_subdirectory(project)
