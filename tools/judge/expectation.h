// What each output of a case must be, and how closely.
#pragma once

#include "tools/judge/cases.h"
#include "tools/judge/input_values.h"

namespace tilecast::judge {

struct Expectation {
  Array values;
  Tolerance tolerance;
  Leeway leeway = {};
  bool is_scaled = false;  ///< The tolerance is less than the problem's, which a constant meets.
};

/// Whether the contest's rule would fail honest kernels on these values, so that they get leeway.
bool is_beyond_contest(const Problem& problem, Values values);

/// Throws ValueError if the reference fails on these inputs. The result refers to them.
std::vector<Expectation> expect(Problem& problem, const Recipe& recipe,
                                const std::vector<Array>& inputs);

/// Room for what a kernel makes of them.
std::vector<Array> outputs_like(const std::vector<Expectation>& expected);

/// The call refers to the arrays.
Case call_for(const Problem& problem, const Recipe& recipe, const std::vector<Array>& inputs,
              const std::vector<Array>& outputs);

std::vector<InputNames> input_names(const Problem& problem);

}  // namespace tilecast::judge
