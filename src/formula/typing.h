// Gives a formula's steps their types, for one choice of input types.
#pragma once

#include <span>
#include <vector>

#include "formula/graph.h"
#include "formula/program.h"

namespace tilecast::formula {

struct InputType {
  DType dtype;  ///< For a plain number: bool, i64 or f64.
  bool is_number;
};

struct Typed {
  /// Its inputs are the formula's tensor inputs, in order, and its outputs have the results' types.
  Program program;
  int uniform_count = 0;
};

/// Throws TypeError for a step that does not take its operands' types, and ValueError for a written
/// integer that does not fit.
Typed assign_types(const Graph& graph, std::span<const InputType> inputs);

/// Does the steps among plain numbers. `inputs` are all the formula's inputs. Throws ValueError for
/// an integer that does not fit the tensor that it meets.
void compute_uniforms(const Typed& typed, std::span<const Operand> inputs,
                      std::span<Element> uniforms);

}  // namespace tilecast::formula
