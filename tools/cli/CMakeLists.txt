add_executable(tilecast_cli explain.cpp help.cpp main.cpp toolkit.cpp)
target_compile_definitions(tilecast_cli PRIVATE TILECAST_VERSION="${PROJECT_VERSION}")
# This file only parses arguments, and higher levels spend most of a minute on CLI11.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(tilecast_cli PRIVATE
  tilecast_bench tilecast_export tilecast_judge tilecast_npy tilecast_profile tilecast_starter
  CLI11::CLI11)
# It finds the toolkit from its own place.
set_target_properties(tilecast_cli PROPERTIES
  OUTPUT_NAME tilecast RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
add_dependencies(tilecast_cli tilecast_toolkit)
