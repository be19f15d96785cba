# find_package(tikicpulib): lets the host's compiler build programs that use ICPU_RUN_KF. They link
# tikicpulib::<chip>, though it is TILECAST_SIM_CHIP that picks the chip.
get_filename_component(_tikicpulib_toolkit "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include("${_tikicpulib_toolkit}/libexec/flags.cmake")

if(NOT TARGET tikicpulib_ascend910B1)
  add_library(tikicpulib_ascend910B1 INTERFACE IMPORTED GLOBAL)
  set_target_properties(tikicpulib_ascend910B1 PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS
      "ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1;__NPU_ARCH__=2201;__CCE_AICORE__=220;__DAV_C220_VEC__"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_OPTIONS
      "-g;-fno-strict-aliasing;-ffp-contract=off;${TILECAST_SIM_INSTRUMENT_FLAGS_${CMAKE_CXX_COMPILER_ID}}"
    INTERFACE_INCLUDE_DIRECTORIES "${_tikicpulib_toolkit}/include"
    INTERFACE_LINK_DIRECTORIES "${_tikicpulib_toolkit}/lib64"
    INTERFACE_LINK_OPTIONS "${TILECAST_SIM_INSTRUMENT_LINK_FLAGS}"
    INTERFACE_LINK_LIBRARIES "tilecast_sim_hooks;tilecast_sim;${CMAKE_DL_LIBS}")
  foreach(_tikicpulib_chip ascend910B1 Ascend910B1 Ascend910B2 Ascend910B2C Ascend910B3 Ascend910B4
      Ascend910B4-1 Ascend910_9362 Ascend910_9372 Ascend910_9381 Ascend910_9382 Ascend910_9391
      Ascend910_9392)
    add_library(tikicpulib::${_tikicpulib_chip} ALIAS tikicpulib_ascend910B1)
  endforeach()
endif()
unset(_tikicpulib_toolkit)
