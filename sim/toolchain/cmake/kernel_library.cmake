# ascendc_library and its companions. Projects call them without enabling the ASC language, so each
# kernel source is compiled by a command of its own.
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.22)
get_filename_component(_asc_toolkit "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set_property(GLOBAL PROPERTY TILECAST_TOOLKIT "${_asc_toolkit}")
unset(_asc_toolkit)
include("${CMAKE_CURRENT_LIST_DIR}/editor.cmake")

# Sets `result` to the compiler's flags for the kernels of `target`.
function(_tilecast_kernel_flags target result)
  set(flags "")
  if(SOC_VERSION)
    list(APPEND flags "--npu-soc=${SOC_VERSION}")
  elseif(CMAKE_ASC_ARCHITECTURES)
    list(TRANSFORM CMAKE_ASC_ARCHITECTURES PREPEND --npu-arch= OUTPUT_VARIABLE flags)
  endif()
  if(RUN_MODE STREQUAL "cpu" OR CMAKE_ASC_RUN_MODE STREQUAL "cpu")
    list(APPEND flags --run-mode=cpu)
  endif()
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  list(APPEND flags
    "$<$<NOT:$<STREQUAL:${macros},>>:-D$<JOIN:${macros},$<SEMICOLON>-D>>"
    "$<$<NOT:$<STREQUAL:${folders},>>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
    "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},TILECAST_KERNEL_OPTIONS>>")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Sets `result` to the object file.
function(_tilecast_compile_kernel target source headers result)
  get_property(toolkit GLOBAL PROPERTY TILECAST_TOOLKIT)
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME)
  string(MD5 digest "${source}")
  string(SUBSTRING ${digest} 0 8 digest)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  set(object "${folder}/${name}.${digest}.o")
  set(depfile "")
  if(NOT CMAKE_VERSION VERSION_LESS 3.20)
    set(depfile DEPFILE "${object}.d")
  endif()
  _tilecast_kernel_flags(${target} flags)
  add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${toolkit}/bin/bisheng" "${flags}" "--launch-headers=${headers}"
      -MD -MF "${object}.d" -c -x asc "${source}" -o "${object}"
    DEPENDS "${source}" ${depfile}
    COMMENT "Building Ascend C object ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${result} "${object}" PARENT_SCOPE)
endfunction()

function(ascendc_library target type)
  string(TOUPPER "${type}" type)
  if(NOT type MATCHES "^(STATIC|SHARED)$")
    message(FATAL_ERROR "tilecast does not simulate ascendc_library(${target} ${type}); "
      "use STATIC or SHARED")
  endif()
  get_property(toolkit GLOBAL PROPERTY TILECAST_TOOLKIT)
  include("${toolkit}/libexec/flags.cmake")
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${headers}")
  set(sources ${ARGN})
  list(REMOVE_DUPLICATES sources)
  list(FILTER sources EXCLUDE REGEX "\\.(h|hpp)$")
  set(objects "")
  foreach(source IN LISTS sources)
    _tilecast_compile_kernel(${target} "${source}" "${headers}" object)
    list(APPEND objects "${object}")
  endforeach()

  add_library(${target} ${type} ${objects})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  target_include_directories(${target} SYSTEM INTERFACE "${toolkit}/include")
  target_link_directories(${target} PUBLIC "${toolkit}/lib64")
  target_link_libraries(${target} PRIVATE ${TILECAST_SIM_INSTRUMENT_LINK_FLAGS} tilecast_sim_hooks
    PUBLIC tilecast_sim ${CMAKE_DL_LIBS})
  if(RUN_MODE STREQUAL "cpu")
    target_compile_definitions(${target} INTERFACE ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1)
  endif()
  set_property(TARGET ${target} PROPERTY TILECAST_KERNEL_SOURCES ${sources})
  include(GNUInstallDirs)
  install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

function(ascendc_fatbin_library target)
  message(FATAL_ERROR "tilecast does not simulate ascendc_fatbin_library, whose result is device "
    "code; use ascendc_library for ${target}")
endfunction()

function(ascendc_compile_definitions target scope)
  # CMake drops a leading -D itself, but not one inside a generator expression.
  string(REGEX REPLACE "([:;])-D" "\\1" macros "${ARGN}")
  target_compile_definitions(${target} PRIVATE ${macros})
endfunction()

function(ascendc_include_directories target scope)
  target_include_directories(${target} PRIVATE ${ARGN})
endfunction()

# One pass compiles both sides, so the options for the host's compiler join the others.
function(ascendc_compile_options target scope)
  list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^SHELL:(.*)")
      separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY TILECAST_KERNEL_OPTIONS ${option})
  endforeach()
endfunction()

cmake_policy(POP)
