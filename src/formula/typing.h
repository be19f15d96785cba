// Gives a formula's steps their types, for one choice of input types.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formula/graph.h"
#include "formula/program.h"

namespace tilecast::formula {

struct InputType {
  DType dtype;  ///< For a plain number: bool, i64 or f64.
  bool is_number;
};

/// A plain integer that only a call can show to fit the type that it meets.
struct RangeCheck {
  int step;  ///< An i64 of `Typed::numbers`.
  DType dtype;
  std::string text;  ///< How the formula spells it.
};

/// Throws ValueError if the i64 `value` does not fit.
void check_range(const RangeCheck& check, const Element& value);

struct Typed {
  /// Its inputs are the formula's tensor inputs, in order, and its outputs have the results' types.
  /// Every step leads to an output, so an input that no result needs has no step.
  Program program;
  int uniform_count = 0;
  /// The steps on number arguments. It counts all the formula's inputs, and gives the uniforms.
  Program numbers;
  std::vector<RangeCheck> range_checks;
};

InputType type_of(const Operand& input);

/// Throws TypeError for a step that does not take its operands' types, and ValueError for a written
/// integer that does not fit.
Typed assign_types(const Graph& graph, std::span<const InputType> inputs);

/// Does the steps among plain numbers. `inputs` are all the formula's inputs. Throws ValueError for
/// an integer that does not fit the tensor that it meets.
void compute_uniforms(const Typed& typed, std::span<const Operand> inputs,
                      std::span<Element> uniforms);

}  // namespace tilecast::formula
