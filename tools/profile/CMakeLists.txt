set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
file(READ page.html page_text)
configure_file(page.h.in page.h @ONLY)

add_library(tilecast_profile STATIC
  baseline.cpp
  command.cpp
  json_reports.cpp
  record_call.cpp
  record_kernel.cpp
  record_program.cpp
  summary.cpp
  text_report.cpp
  trace.cpp
  workload.cpp)
target_include_directories(tilecast_profile PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
tilecast_compile_as_one(tilecast_profile)
target_link_libraries(tilecast_profile PUBLIC tilecast_judge)
