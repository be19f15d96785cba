add_modules_sources(DEPENDENCIES built_in  # One of CANN's own.
  lender OPTYPE scale)
target_sources(optiling PRIVATE ${COMMON}/src/blocks.cpp)
