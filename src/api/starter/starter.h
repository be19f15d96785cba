// What the kernel of `tilecast new` computes, whether it becomes one file or a project.
#pragma once

#include <string>
#include <vector>

#include "api/callee.h"
#include "core/signature.h"
#include "formula/program.h"

namespace tilecast::starter {

/// One for each input, and then for each output.
using Types = std::vector<DType>;

/// Every name is safe in C++ and in Python, and differs from those that the written code has.
struct Starter {
  /// The steps for types whose inputs are no 16-bit floats. Uniform i is attribute i.
  struct Routine {
    Types types;
    formula::Program program;
  };

  struct Column {
    Types types;
    std::size_t routine;
  };

  /// An input that does not count, NaN and all, when an attribute is 0.
  struct Omission {
    std::string attribute;
    std::size_t input;
  };

  std::string name;  ///< In lower case, as in "leaky_relu".
  std::string formula;
  std::string listed_inputs;         ///< What comes before it in a formula's full text.
  bool is_named = false;             ///< It is an operator, and not a formula of the user's.
  std::vector<std::string> tensors;  ///< The inputs, and then the outputs.
  std::vector<Role> roles;           ///< Of the inputs.
  std::vector<std::string> attributes;
  std::vector<Omission> omissions;
  std::vector<Routine> routines;
  std::vector<Column> columns;

  std::size_t inputs() const { return roles.size(); }
  bool broadcasts() const { return inputs() > 1; }
};

/// `folder` suggests the name, and `dtypes` has the entries of `--dtypes`. Throws ValueError for a
/// bad entry, and TypeError for what the chip cannot do.
Starter make_starter(const Callee& callee, const std::vector<std::string>& dtypes,
                     const std::string& folder);

}  // namespace tilecast::starter
