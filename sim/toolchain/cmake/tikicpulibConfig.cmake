# find_package(tikicpulib): lets the host's compiler build programs that use ICPU_RUN_KF. They link
# tikicpulib::<chip>, though it is TILECAST_SIM_CHIP that picks the chip.
get_filename_component(_tikicpulib_toolkit "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include("${_tikicpulib_toolkit}/libexec/flags.cmake")

function(_tilecast_architecture name macros chips)
  add_library(tikicpulib_${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(tikicpulib_${name} PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS
      "ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1;${macros}"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_OPTIONS
      "-g;-fno-strict-aliasing;-ffp-contract=off;${TILECAST_SIM_INSTRUMENT_FLAGS_${CMAKE_CXX_COMPILER_ID}}"
    INTERFACE_INCLUDE_DIRECTORIES "${_tikicpulib_toolkit}/include"
    INTERFACE_LINK_DIRECTORIES "${_tikicpulib_toolkit}/lib64"
    INTERFACE_LINK_OPTIONS "${TILECAST_SIM_INSTRUMENT_LINK_FLAGS}"
    INTERFACE_LINK_LIBRARIES "tilecast_sim_hooks;tilecast_sim;${CMAKE_DL_LIBS}")
  foreach(chip IN LISTS chips)
    add_library(tikicpulib::${chip} ALIAS tikicpulib_${name})
  endforeach()
endfunction()

if(NOT TARGET tikicpulib_ascend910B1)
  include("${_tikicpulib_toolkit}/libexec/architectures.cmake")
  # Two more names that projects link.
  get_target_property(_tikicpulib_target tikicpulib::Ascend910B1 ALIASED_TARGET)
  add_library(tikicpulib::ascend910B1 ALIAS ${_tikicpulib_target})
  add_library(tikicpulib_ascend910B1 ALIAS ${_tikicpulib_target})
  unset(_tikicpulib_target)
endif()
unset(_tikicpulib_toolkit)
