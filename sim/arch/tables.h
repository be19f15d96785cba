// Every architecture's table. The one that the including code is compiled for also decides
// TILECAST_ARCH, TILECAST_PRODUCT, the lists of types and the namespace `target`.
#pragma once

#include "sim/arch/dav_2002.h"
#include "sim/arch/dav_2201.h"
#include "sim/arch/dav_3002.h"
#include "sim/arch/dav_3510.h"

/// The default comes first.
#define TILECAST_TABLES dav_2201::table(), dav_3002::table(), dav_2002::table(), dav_3510::table()

namespace tilecast_sim {
namespace target = TILECAST_TARGET;
}
