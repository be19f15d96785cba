# find_package(tikicpulib): lets the host's compiler build programs that use ICPU_RUN_KF. They link
# tikicpulib::<chip>, which decides the architecture. TILECAST_SIM_CHIP picks the chip.
get_filename_component(_tikicpulib_toolkit "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include("${_tikicpulib_toolkit}/libexec/flags.cmake")

function(_tilecast_architecture name macros chips)
  add_library(tikicpulib_${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(tikicpulib_${name} PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS
      "ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1;${macros}"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_OPTIONS
      "-idirafter${_tikicpulib_toolkit}/include/highlevel_api;-g;-fno-strict-aliasing;-ffp-contract=off;${TILECAST_SIM_INSTRUMENT_FLAGS_${CMAKE_CXX_COMPILER_ID}}"
    INTERFACE_INCLUDE_DIRECTORIES "${_tikicpulib_toolkit}/include"
    INTERFACE_LINK_DIRECTORIES "${_tikicpulib_toolkit}/lib64"
    INTERFACE_LINK_OPTIONS "${TILECAST_SIM_INSTRUMENT_LINK_FLAGS}"
    INTERFACE_LINK_LIBRARIES "tilecast_sim_hooks;tilecast_sim;${CMAKE_DL_LIBS}")
  foreach(chip IN LISTS chips)
    string(REPLACE "Ascend" "ascend" older_spelling ${chip})
    foreach(alias tikicpulib::${chip} tikicpulib::${older_spelling} tikicpulib_${older_spelling})
      if(NOT TARGET ${alias})
        add_library(${alias} ALIAS tikicpulib_${name})
      endif()
    endforeach()
  endforeach()
endfunction()

if(NOT TARGET tikicpulib_ascend910B1)
  include("${_tikicpulib_toolkit}/libexec/architectures.cmake")
endif()
unset(_tikicpulib_toolkit)
