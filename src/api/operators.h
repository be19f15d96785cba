// The operator table, which joins the operators to the engines. Fronts use only this and core.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "api/backends.h"
#include "core/arguments.h"
#include "core/operator.h"
#include "tilecast/tilecast.h"

namespace tilecast {

std::span<const Operator> operators();

/// Null if there is none of that name.
const Operator* find_operator(std::string_view name);

/// Throws ValueError, listing the names, for an unknown one.
const Operator& operator_named(std::string_view name);

/// Checks the call, then runs it. A front that allocates the output asks `infer` for its shape.
void run(const Operator& op, const Arguments& arguments, const TensorView& out, Backend backend);

/// Converts to any type, on the CPU. A float truncates and saturates to an integer, with 0 for NaN,
/// and all but zero is true. The two have one shape, and do not overlap.
void cast(const ConstTensorView& from, const TensorView& to);

/// What `run` would do, in lines of text: the plan and the tiling. Data pointers may be null.
std::string explain(const Operator& op, const Arguments& arguments, const ConstTensorView& out,
                    Backend backend);

/// The mean seconds that the call's kernel takes by the device's clock, without the copies.
double time_on_ascend(const Operator& op, const Arguments& arguments, const TensorView& out);

}  // namespace tilecast
