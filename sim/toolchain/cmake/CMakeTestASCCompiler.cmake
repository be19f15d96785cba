# CMake requires this file. A trial build would add a second to every project's first configuration.
if(NOT EXISTS "${CMAKE_ASC_COMPILER}")
  message(FATAL_ERROR "The Ascend C compiler is missing: ${CMAKE_ASC_COMPILER}")
endif()
