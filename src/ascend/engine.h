#pragma once

#include <string>

#include "ascend/shipped/variant.h"
#include "core/call.h"

namespace tilecast::ascend {

constexpr Storage storage_of(DType dtype) { return static_cast<Storage>(dtype); }

/// Throws TypeError if the chip cannot compute in the call's type, or convert to or from it.
void check_types(const Call& call, const Variant& variant, std::string_view backend);

/// Copies the inputs to the device, runs the kernel and copies the result back. Since the inputs
/// are copied first, they may overlap the output. The plan must not be empty.
void run(const Call& call, const Variant& variant);

/// The mean seconds that the kernel alone takes, launched over and over, by the device's clock.
double time_kernel(const Call& call, const Variant& variant);

/// The tiling, in lines of text.
std::string describe(const Call& call, const Variant& variant, std::string_view backend);

}  // namespace tilecast::ascend
