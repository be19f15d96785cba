# The compiler that `tilecast cc` runs.
add_library(tilecast_driver STATIC
  brackets.cpp build.cpp device_functions.cpp host.cpp kernel_library.cpp launches.cpp leftovers.cpp
  options.cpp projects.cpp rewrite.cpp linkage.cpp run.cpp template_names.cpp tokens.cpp
  unsupported.cpp vendor_names.cpp operations.cpp
  rules/check.cpp rules/code_rules.cpp rules/device_view.cpp rules/diagnostics.cpp
  rules/llvm_text.cpp rules/source_map.cpp rules/vector_body.cpp rules/vector_rules.cpp
  rules/vector_source.cpp)
target_link_libraries(tilecast_driver PUBLIC tilecast_base)
# These small files share their standard headers, which are most of their compile time.
set_target_properties(tilecast_driver PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 11)

target_link_libraries(tilecast_driver PRIVATE tilecast_sim_arch)

# Defines a macro as a list of string literals.
function(tilecast_tell_driver macro)
  list(JOIN ARGN "\",\"" words)
  target_compile_definitions(tilecast_driver PRIVATE ${macro}="${words}")
endfunction()

# Preprocessing is a step of its own, and takes only the flags about macros.
include(../../host/instrumentation/flags.cmake)
list(FILTER TILECAST_SIM_INSTRUMENT_FLAGS INCLUDE REGEX "^-[DU]")
list(FILTER TILECAST_SIM_INSTRUMENT_FLAGS_GNU EXCLUDE REGEX "^-[DU]")
list(FILTER TILECAST_SIM_INSTRUMENT_FLAGS_Clang EXCLUDE REGEX "^-[DU]")
tilecast_tell_driver(TILECAST_INSTRUMENT_MACROS ${TILECAST_SIM_INSTRUMENT_FLAGS})
tilecast_tell_driver(TILECAST_INSTRUMENT_GCC ${TILECAST_SIM_INSTRUMENT_FLAGS_GNU})
tilecast_tell_driver(TILECAST_INSTRUMENT_CLANG ${TILECAST_SIM_INSTRUMENT_FLAGS_Clang})
tilecast_tell_driver(TILECAST_INSTRUMENT_LINK ${TILECAST_SIM_INSTRUMENT_LINK_FLAGS})

add_executable(tilecast_cc main.cpp)
target_link_libraries(tilecast_cc PRIVATE tilecast_driver)
target_compile_definitions(tilecast_cc PRIVATE TILECAST_VERSION="${PROJECT_VERSION}")
# With a generator expression, multi-configuration generators add no folder of their own.
set_target_properties(tilecast_cc PROPERTIES
  OUTPUT_NAME bisheng
  RUNTIME_OUTPUT_DIRECTORY $<1:${toolkit}/bin>)
