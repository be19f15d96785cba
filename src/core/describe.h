#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/call.h"

namespace tilecast {

/// "1 tile", "2 tiles".
std::string counted(std::int64_t count, std::string_view noun);

/// The call's operands and its plan, in lines of text for people.
std::string describe(const Call& call, const Arguments& arguments, const ConstTensorView& out);

}  // namespace tilecast
