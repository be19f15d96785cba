# This goes where find_package() looks under a prefix, and leads to the toolkit's own file.
get_filename_component(_asc_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../tilecast/cann" ABSOLUTE)
include("${_asc_toolkit}/cmake/ASCConfig.cmake")
unset(_asc_toolkit)
