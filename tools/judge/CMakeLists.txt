set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS problem_server.py)
file(READ problem_server.py server_text)
configure_file(problem_server.h.in problem_server.h @ONLY)

add_library(tilecast_judge STATIC
  array.cpp build_cache.cpp case_text.cpp cases.cpp command.cpp compare.cpp elements.cpp
  expectation.cpp formula_problem.cpp json_report.cpp junit_report.cpp operator_problem.cpp
  own_kernel.cpp python_problem.cpp server.cpp step_errors.cpp submission.cpp text_report.cpp
  input_values.cpp keep.cpp sizes.cpp values.cpp verdict.cpp)
target_include_directories(tilecast_judge PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
tilecast_compile_as_one(tilecast_judge)
target_link_libraries(tilecast_judge PUBLIC tilecast_base tilecast_export tilecast_internal)

# What runs a case. It shares the toolkit's simulator with the submission.
add_library(tilecast_case_runner OBJECT host.cpp host_pointers.cpp host_work.cpp project_call.cpp)
target_include_directories(tilecast_case_runner PUBLIC
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tilecast_case_runner PUBLIC tilecast_base tilecast_project ${CMAKE_DL_LIBS})

# Each program that --keep leaves links this.
add_library(tilecast_kept_case SHARED array.cpp compare.cpp input_values.cpp kept_program.cpp)
tilecast_compile_as_one(tilecast_kept_case)
target_link_libraries(tilecast_kept_case PRIVATE tilecast_case_runner)
tilecast_toolkit_library(tilecast_kept_case)

set(place lib/tilecast/cann/libexec)
add_executable(tilecast_submission_host host_main.cpp)
target_link_libraries(tilecast_submission_host PRIVATE tilecast_case_runner)
set_target_properties(tilecast_submission_host PROPERTIES
  OUTPUT_NAME submission-host
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${place}>
  INSTALL_RPATH "$ORIGIN/../lib64;$ORIGIN/../../.."
  INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(tilecast_judge tilecast_submission_host tilecast_toolkit)

if(TILECAST_INSTALL)
  install(TARGETS tilecast_submission_host DESTINATION ${place})
endif()
