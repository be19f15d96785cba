# This goes where find_package() looks under a prefix, and leads to the toolkit's file of that name.
get_filename_component(_asc_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../tilecast/cann" ABSOLUTE)
get_filename_component(_asc_file "${CMAKE_CURRENT_LIST_FILE}" NAME)
include("${_asc_toolkit}/cmake/${_asc_file}")
unset(_asc_toolkit)
unset(_asc_file)
