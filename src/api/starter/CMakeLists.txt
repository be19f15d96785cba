# The files of templates/ are among the sources that tilecast_export carries as text.
add_library(tilecast_starter STATIC command.cpp compute.cpp editor_settings.cpp kernel_code.cpp
  names.cpp problem_file.cpp project.cpp single_file.cpp starter.cpp)
tilecast_compile_as_one(tilecast_starter)
target_link_libraries(tilecast_starter PUBLIC tilecast_export)
