cmake_minimum_required(VERSION 3.16)
project(kernel_library CXX)
set(SOC_VERSION ascend910b1)
include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_library(kernels SHARED fill.asc)
ascendc_include_directories(kernels PRIVATE include)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE $<$<BOOL:1>:-DHAVE_TILING>)
ascendc_compile_options(kernels PRIVATE "SHELL:-mllvm -cce-aicore-addr-transform" -DBASE=100)

configure_file(host.asc host.cpp COPYONLY)
add_executable(fill host.cpp)
target_include_directories(fill PRIVATE include)
target_link_libraries(fill PRIVATE host_intf_pub kernels ascendcl)
