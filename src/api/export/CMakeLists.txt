# What is exported is made from the real sources, which the program carries as text.
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/src/ascend/shipped/* project/*.in
  ${PROJECT_SOURCE_DIR}/src/api/starter/templates/*.in)
foreach(name core/axes core/broadcast core/integers core/partial_shape core/signature formula/meanings)
  list(APPEND shipped ${PROJECT_SOURCE_DIR}/src/${name}.h)
endforeach()

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shipped_sources.inc)
add_custom_command(OUTPUT ${embedded} DEPENDS embed.cmake ${shipped} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src "-DFILES=${shipped}" -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_library(tilecast_export STATIC blueprint.cpp command.cpp kernel_file.cpp number_code.cpp
  project_files.cpp sources.cpp target.cpp ${embedded})
target_include_directories(tilecast_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tilecast_export PRIVATE TILECAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilecast_export PUBLIC tilecast_base tilecast_internal)
