// What an exported kernel computes, whether it becomes one file or a project.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/callee.h"
#include "api/export/target.h"
#include "core/signature.h"

namespace tilecast {

struct Blueprint {
  struct Input {
    std::string name;  ///< It may be a keyword of C++.
    Role role;
    int position;  ///< Among all the inputs, numbers too.
  };

  /// One form of the formula, for one choice of types.
  struct Variant {
    int form;
    std::vector<DType> types;  ///< Of the outputs, and then of the tensor inputs.
    int kernel;
    std::string setter;  ///< The host function that gives the uniforms, or "nullptr".
  };

  Target target;
  const Operator* op = nullptr;  ///< Null for a formula.
  std::string formula;
  std::vector<Input> tensors;
  std::vector<Input> attributes;
  int outputs = 1;
  std::vector<Variant> variants;
  /// The names of the functions that compute a tile. Variants with the same calls share one.
  std::vector<std::string> kernels;
  bool has_forms = false;  ///< If so, the host code has `int form_of(const float* attributes)`.

  // All code is for the target's namespace. The headers are by their paths from src/.
  std::string device_code;
  std::string host_code;
  std::vector<std::string> device_headers;
  std::vector<std::string> later_device_headers;
  std::vector<std::string> host_headers;
  std::vector<int> tiling_sizes;

  std::string tiling_type() const;

  /// As in "f32, f16": the choices of the inputs' types.
  std::string list_types() const;
};

enum class Packaging { file, project };

/// For the entries of `--dtypes`. Throws ValueError for a bad one, and TypeError for what the chip
/// cannot do.
Blueprint make_blueprint(const Callee& callee, const std::vector<std::string>& dtypes,
                         const Target& target, Packaging packaging);

/// For these types, with the values of the plain numbers and factors in the code.
Blueprint blueprint_for_call(const Callee& callee, std::span<const Operand> inputs,
                             std::span<const DType> outputs, const Target& target);

}  // namespace tilecast
