// What any tensor of a call must be. Each check throws TypeError or ValueError, with a message that
// names `who` refuses and the argument.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "tilecast/operand.h"

namespace tilecast {

struct Result {
  DType dtype;
  Dims shape;
};

/// The type, shape and strides make sense. The data pointer is not looked at.
void check_view(const char* who, const char* name, const ConstTensorView& view);

/// A tensor that has elements points at suitably aligned memory.
void check_address(const char* who, const char* name, const ConstTensorView& view);

/// `out` has a shape and type that can take `result`.
void check_output(const char* who, const char* name, const Result& result,
                  const ConstTensorView& out);

/// For messages, as in "x1 [2, 3], x2 [4]".
std::string list_input_shapes(std::span<const Operand> inputs,
                              const std::function<const char*(std::size_t)>& name_at);

}  // namespace tilecast
