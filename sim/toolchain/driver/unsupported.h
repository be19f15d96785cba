// Explains a failed build that used a part of Ascend C that the simulator lacks.
#pragma once

#include <string_view>

namespace tilecast_sim::driver {

/// Throws a SourceError at the first such name. Only for a source that did not compile, since a
/// program may define these names itself.
void blame_unsupported_name(std::string_view text);

}  // namespace tilecast_sim::driver
