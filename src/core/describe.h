#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/call.h"

namespace tilecast {

/// "1 tile", "2 tiles".
std::string counted(std::int64_t count, std::string_view noun);

/// The operand's name, type, shape and unusual strides, as one line without its end.
std::string describe_operand(std::string_view name, const Operand& operand);

/// A table of the plan's axes, with a column for each operand.
std::string describe_plan(const Pass& pass, std::span<const std::string> names);

/// The call's operands and its plan, in lines of text for people.
std::string describe(const Call& call, const Arguments& arguments, const ConstTensorView& out);

}  // namespace tilecast
