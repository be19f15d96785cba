# Runs operator projects. Generated aclnn functions and the judge link it.
add_library(tilecast_project SHARED
  api_call.cpp api_source.cpp builder.cpp cache.cpp copies.cpp dependencies.cpp
  header_search.cpp kernel_settings.cpp kernel_source.cpp layout.cpp opbase.cpp plan.cpp
  project.cpp start.cpp layer.cpp layer_builder.cpp layer_call.cpp)
target_link_libraries(tilecast_project PUBLIC tilecast_sim PRIVATE tilecast_driver ${CMAKE_DL_LIBS})
target_link_options(tilecast_project PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(tilecast_project PROPERTIES
  CXX_VISIBILITY_PRESET default UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
tilecast_toolkit_library(tilecast_project cust_opapi)

set(place lib/tilecast/cann/libexec)
add_executable(tilecast_project_builder main.cpp)
target_link_libraries(tilecast_project_builder PRIVATE tilecast_project tilecast_driver)
set_target_properties(tilecast_project_builder PROPERTIES
  OUTPUT_NAME project-builder
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${place}>
  INSTALL_RPATH "$ORIGIN/../lib64;$ORIGIN/../../.."
  INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(tilecast_toolkit tilecast_project_builder)

if(TILECAST_INSTALL)
  install(TARGETS tilecast_project_builder DESTINATION ${place})
endif()
