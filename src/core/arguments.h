// The argument rules that all operators share: promotion, broadcasting, and what an output may be.
#pragma once

#include <span>

#include "core/signature.h"
#include "core/view_checks.h"
#include "tilecast/operand.h"

namespace tilecast {

/// A call's inputs and factors, in the order of the operator's Signature.
struct Arguments {
  std::span<const Operand> inputs;
  std::span<const Number> factors;
};

/// The type and shape of the result. Throws TypeError or ValueError for inputs or factors that
/// break the rules. Data pointers are not looked at.
Result infer(const Signature& signature, const Arguments& arguments);

/// Throws unless every tensor that has elements points at suitably aligned memory.
void check_addresses(const Signature& signature, const Arguments& arguments,
                     const ConstTensorView& out);

}  // namespace tilecast
