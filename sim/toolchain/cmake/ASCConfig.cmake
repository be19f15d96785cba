# find_package(ASC): makes ASC a language that project() and enable_language() know.
get_filename_component(TILECAST_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# Projects name CANN's folders through these.
set(ASCEND_CANN_PACKAGE_PATH "${TILECAST_TOOLKIT}")
set(ASCEND_CANN_PACKAGE_LINUX_PATH "${TILECAST_TOOLKIT}")

# For C++ sources that include acl/acl.h, and targets that link ascendcl and the like by name.
include_directories(SYSTEM "${TILECAST_TOOLKIT}/include")
link_directories("${TILECAST_TOOLKIT}/lib64")

include("${CMAKE_CURRENT_LIST_DIR}/kernel_library.cmake")
