// What an operator or a formula comes to on the NPU, for given types.
#pragma once

#include <span>
#include <string_view>

#include "ascend/schedule.h"
#include "core/operator.h"
#include "formula/typing.h"

namespace tilecast {

// Each of these throws TypeError for what the chip cannot compute, and ValueError past a limit. The
// message reads "add: backend sim cannot ...", where `subject` is "backend sim".

/// `who` starts the message, and `inputs` has the types of the program's tensors.
ascend::Schedule schedule_of(const char* who, const formula::Program& program,
                             std::span<const DType> inputs, std::string_view subject);

/// The same for Ascend 950, whose calls need no places in UB.
ascend::Lowered register_calls_of(const char* who, const formula::Program& program,
                                  std::span<const DType> inputs, std::string_view subject);

/// The arguments are those of `named_program`. The factors are the uniforms.
ascend::Schedule schedule_of(const Operator& op, int form, DType dtype,
                             std::span<const DType> inputs, DType output, std::string_view subject);

/// `program` comes from `assign_types` with these `inputs`. Those that are tensors are the
/// schedule's inputs, and `compute_uniforms` gives its uniforms.
ascend::Schedule schedule_of(const formula::Program& program,
                             std::span<const formula::InputType> inputs, std::string_view subject);

}  // namespace tilecast
