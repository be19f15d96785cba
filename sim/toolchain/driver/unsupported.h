// Tells a build that needs what the simulator lacks from one whose source is at fault.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tilecast_sim::driver {

/// Ends the line that says what is not simulated.
inline constexpr std::string_view kNotSimulated = " [not-simulated]";

/// That line, if the first error that a compiler or a linker printed is such a lack, or if
/// `errors` ends with the line already.
std::optional<std::string> lack_behind(std::string_view errors, const std::string& toolkit,
                                       bool is_for_950 = false);

}  // namespace tilecast_sim::driver
