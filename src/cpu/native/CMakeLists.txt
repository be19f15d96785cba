if(NOT TILECAST_NATIVE_CODE)
  target_sources(tilecast_loops PRIVATE absent.cpp)
  return()
endif()

set(generator
  allocator.cpp
  arithmetic.cpp
  assembler.cpp
  encoder.cpp
  graph.cpp
  passes.cpp
  resizer.cpp
  schedule.cpp
  selector.cpp)
target_sources(tilecast_loops PRIVATE ${generator} native.cpp scalar_call.cpp)

# These run once for each loop, so optimising them further only slows the build.
set_source_files_properties(${generator} TARGET_DIRECTORY tilecast_loops
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

target_include_directories(tilecast_loops SYSTEM PRIVATE
  $<TARGET_PROPERTY:xbyak::xbyak,INTERFACE_INCLUDE_DIRECTORIES>)
