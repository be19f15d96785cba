set(cases_file ${PROJECT_SOURCE_DIR}/bench/cases.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cases_file})
file(READ ${cases_file} cases_text)
configure_file(built_in_cases.h.in built_in_cases.h @ONLY)

add_library(tilecast_bench STATIC
  arena.cpp
  bounds.cpp
  cases.cpp
  command.cpp
  draw.cpp
  host.cpp
  measure.cpp
  report.cpp
  spot_check.cpp
  streaming.cpp
  workload.cpp)
target_include_directories(tilecast_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tilecast_bench PUBLIC tilecast_base tilecast_internal)
