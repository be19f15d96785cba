# Copies the device header SOURCE to OUTPUT with its qualifiers spelled out, since the rewriter does
# not expand macros.
file(READ ${SOURCE} text)
string(REPLACE "TILECAST_DEVICE " "__aicore__ inline " text "${text}")
string(REPLACE "#define __aicore__ inline " "#define TILECAST_DEVICE " text "${text}")
file(WRITE ${OUTPUT} "#line 1 \"${SOURCE}\"\n${text}")
