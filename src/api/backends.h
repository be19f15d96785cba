// The back ends that this build has.
#pragma once

#include <string_view>

#include "tilecast/tilecast.h"

namespace tilecast {

#ifdef TILECAST_NPU
inline constexpr Backend kAscendBackend = Backend::npu;
inline constexpr std::string_view kAscendSubject = "backend npu";
#else
inline constexpr Backend kAscendBackend = Backend::sim;
inline constexpr std::string_view kAscendSubject = "backend sim";
#endif

std::string_view name_of(Backend backend);

/// Throws ValueError, listing the names, for an unknown one.
Backend backend_named(std::string_view name);

/// What $TILECAST_BACKEND chooses for the vendor's APIs, which have no such argument. Throws
/// ValueError for a back end that this build lacks.
Backend backend_from_environment();

/// Throws ValueError, in the name of `who`, for a back end that this build lacks.
void check_backend(const char* who, Backend backend);

}  // namespace tilecast
