add_library(tilecast_npy STATIC array_file.cpp command.cpp npy.cpp npy_dictionary.cpp)
target_link_libraries(tilecast_npy PUBLIC tilecast_base tilecast_internal)
