add_subdirectory(npy)
add_subdirectory(bench)

# The other tools are the simulator's, so a build for a card has only this benchmark.
add_executable(card_bench ${PROJECT_SOURCE_DIR}/bench/card/main.cpp)
target_link_libraries(card_bench PRIVATE tilecast_bench)
if(TILECAST_NPU)
  return()
endif()
set_target_properties(card_bench PROPERTIES EXCLUDE_FROM_ALL ON)

add_subdirectory(judge)
add_subdirectory(profile)
add_subdirectory(cli)
