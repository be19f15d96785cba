if(NOT TILECAST_NATIVE_CODE)
  target_sources(tilecast_loops PRIVATE absent.cpp)
  return()
endif()

target_sources(tilecast_loops PRIVATE
  allocator.cpp
  arithmetic.cpp
  assembler.cpp
  encoder.cpp
  graph.cpp
  native.cpp
  passes.cpp
  resizer.cpp
  scalar_call.cpp
  schedule.cpp
  selector.cpp)
target_include_directories(tilecast_loops SYSTEM PRIVATE
  $<TARGET_PROPERTY:xbyak::xbyak,INTERFACE_INCLUDE_DIRECTORIES>)
