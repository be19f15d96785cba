// Every architecture's table. The one that the including code is compiled for also defines
// TILECAST_ARCH, TILECAST_PRODUCT, the lists of types and the namespace `target`.
#pragma once

// The default's table comes last, since it takes all code that no other has claimed.
#include "sim/arch/dav_2201.h"

/// The default comes first.
#define TILECAST_TABLES dav_2201::table()
