#pragma once

#include <string>

#include "core/call.h"

namespace tilecast {

/// The call's operands and its plan, in lines of text for people.
std::string describe(const Call& call, const Arguments& arguments, const ConstTensorView& out);

}  // namespace tilecast
