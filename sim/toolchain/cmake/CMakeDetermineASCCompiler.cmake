# The compiler is always the one beside these files.
get_filename_component(_asc_compiler "${CMAKE_CURRENT_LIST_DIR}/../bin/bisheng" ABSOLUTE)
set(CMAKE_ASC_COMPILER "${_asc_compiler}" CACHE FILEPATH "The Ascend C compiler" FORCE)
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)
mark_as_advanced(CMAKE_ASC_COMPILER CMAKE_AR CMAKE_RANLIB)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
  "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
