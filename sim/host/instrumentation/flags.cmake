# How to build code whose loads and stores the simulator sees. Compile with the list for the
# compiler. Then link, in a step of its own and without -fsanitize, with the link flags,
# tilecast_sim_hooks and tilecast_sim. Findings need line tables, so add -g1 or more.
set(TILECAST_SIM_INSTRUMENT_FLAGS
  -fsanitize=thread -DTILECAST_SIM_INSTRUMENTED
  # These would be expanded in place, or renamed, where the hooks cannot see them.
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE
  # A return address must be in the function that made the call.
  -fno-optimize-sibling-calls)
set(TILECAST_SIM_INSTRUMENT_FLAGS_GNU ${TILECAST_SIM_INSTRUMENT_FLAGS}
  --param=tsan-instrument-func-entry-exit=0 -U__SANITIZE_THREAD__ -Wno-tsan)
set(TILECAST_SIM_INSTRUMENT_FLAGS_Clang ${TILECAST_SIM_INSTRUMENT_FLAGS}
  -fno-sanitize-thread-func-entry-exit -mllvm -tsan-instrument-read-before-write)
set(TILECAST_SIM_INSTRUMENT_LINK_FLAGS -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset)
