add_kernel_sources(KERNEL_SRC absent.cpp COMPUTE_UNITS ascend910b)
add_kernel_sources(KERNEL_SRC arch35/entry.cpp COMPUTE_UNITS ascend950
  OPTIONS "--cce-no-dcache-flush" "-DSIGN=1" "--cce-disable-asc-reserved-ubuf")
