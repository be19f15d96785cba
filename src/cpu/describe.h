#pragma once

#include <string>
#include <string_view>

#include "core/call.h"

namespace tilecast::cpu {

/// The tiling of a call that is not empty, in lines of text for people.
std::string describe(const Call& call, std::string_view instruction_set);

}  // namespace tilecast::cpu
