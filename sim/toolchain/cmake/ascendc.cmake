# The vendor's kernel-launch build style: ascendc_library, and the target that host programs link.
include("${CMAKE_CURRENT_LIST_DIR}/kernel_library.cmake")
get_filename_component(_asc_toolkit "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE)
  target_compile_features(host_intf_pub INTERFACE cxx_std_17)
  target_include_directories(host_intf_pub SYSTEM INTERFACE "${_asc_toolkit}/include")
  target_compile_options(host_intf_pub INTERFACE "-idirafter${_asc_toolkit}/include/highlevel_api")
  target_link_directories(host_intf_pub INTERFACE "${_asc_toolkit}/lib64")
endif()
unset(_asc_toolkit)
