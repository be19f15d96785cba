// How far an honest kernel may stray is found by experiment: the reference runs again in the
// inputs' own precision, on inputs that are off by a few roundings. Where its result then moves far
// (cancellation, overflow on the way, a step), no kernel can be held to it.
#include "tools/judge/expectation.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tilecast/error.h"
#include "tools/judge/values.h"

namespace tilecast::judge {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// A few probes see only part of what rounding can do.
constexpr double kMargin = 4;

/// Each odd round moves every float the other way than the round before, so one of the two crosses
/// any step that is near.
std::vector<Array> nudged(std::vector<Array> inputs, int round) {
  std::uint64_t counter = scramble(round / 2);
  for (Array& input : inputs) {
    if (!is_float(input.type())) continue;
    const double step = usual_tolerance(input.type()).relative * (round % 2 == 0 ? 1 : -1);
    for (std::int64_t i = 0; i < input.count(); ++i) {
      const double share = static_cast<double>(scramble(counter++) >> 11) * 0x1p-52 - 1;
      input.set(i, input.real(i) * (1 + step * (share + std::copysign(0.5, share))));
    }
  }
  return inputs;
}

/// For each element of each output, the furthest that a probe has been from the expected value.
class Noise {
 public:
  Noise(Problem& problem, const Recipe& recipe, const std::vector<Expectation>& expected)
      : problem_(problem), recipe_(recipe), expected_(expected), column_(recipe.column) {
    for (const Expectation& output : expected) errors_.emplace_back(output.values.count());
    // So that a result which does not fit its integer type differs from what is expected.
    for (std::size_t i = problem.inputs.size(); i < column_.size(); ++i) {
      if (!is_float(column_[i]) && column_[i] < ContestType::u64) column_[i] = ContestType::i64;
    }
  }

  void probe(const std::vector<Array>& inputs, bool is_narrow) {
    std::vector<Array> outputs;
    try {
      outputs = is_narrow ? problem_.narrow_reference(column_, inputs, recipe_.attributes)
                          : problem_.reference(column_, inputs, recipe_.attributes);
    } catch (const ValueError&) {
      return;  // A nudge has left the reference's domain.
    }
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      if (outputs[k].shape() != expected_[k].values.shape()) continue;
      for (std::int64_t i = 0; i < outputs[k].count(); ++i) {
        errors_[k][i] = std::max(errors_[k][i], error_at(outputs[k], expected_[k].values, i));
      }
    }
  }

  void probe_nearby(const std::vector<Array>& inputs, int rounds) {
    for (int round = 0; round < rounds; ++round) probe(nudged(inputs, round), true);
  }

  const std::vector<double>& of(std::size_t output) const { return errors_[output]; }

 private:
  Problem& problem_;
  const Recipe& recipe_;
  const std::vector<Expectation>& expected_;
  Column column_;
  std::vector<std::vector<double>> errors_;
};

Leeway leeway_for(const Array& values, const std::vector<double>& noise, Values kind) {
  const bool is_real = is_float(values.type());
  Leeway leeway = {noise, is_real && kind == Values::rare};
  for (std::int64_t i = 0; i < values.count(); ++i) {
    double& error = leeway.errors[i];
    // From finite inputs, such a result means that the reference overflowed or left its domain.
    const bool is_lost =
        is_real ? kind != Values::rare && !std::isfinite(values.real(i)) : error > 0;
    error = is_lost ? kInfinity : kMargin * error;
  }
  return leeway;
}

void give_leeway(Problem& problem, const Recipe& recipe, const std::vector<Array>& inputs,
                 std::vector<Expectation>& expected) {
  Noise noise(problem, recipe, expected);
  if (recipe.values == Values::ties || recipe.values == Values::zeros) {
    // A nudge would undo the ties, and f16 loses the epsilon that zeros call for.
    noise.probe(inputs, recipe.values == Values::ties);
  } else {
    noise.probe_nearby(inputs, 6);
  }
  for (std::size_t k = 0; k < expected.size(); ++k) {
    expected[k].leeway = leeway_for(expected[k].values, noise.of(k), recipe.values);
  }
}

/// From the least finite value to the greatest. It is 0 if there are so few that they could be
/// close by chance.
double spread_of(const Array& values) {
  constexpr std::int64_t kFewest = 16;
  if (!is_float(values.type())) return 0;
  double least = kInfinity;
  double most = -kInfinity;
  std::int64_t finite = 0;
  for (std::int64_t i = 0; i < values.count(); ++i) {
    const double value = values.real(i);
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
    ++finite;
  }
  return finite < kFewest ? 0 : most - least;
}

/// Where all of an output lies within a few times `atol`, a constant would pass for much of it.
void scale_tolerances(Problem& problem, const Recipe& recipe, const std::vector<Array>& inputs,
                      std::vector<Expectation>& expected) {
  constexpr double kShareOfSpread = 1.0 / 16;
  std::optional<Noise> noise;
  for (std::size_t k = 0; k < expected.size(); ++k) {
    Expectation& output = expected[k];
    const double spread = spread_of(output.values);
    const double usual = usual_tolerance(output.values.type()).absolute;
    if (spread == 0 || spread * kShareOfSpread >= std::min(usual, output.tolerance.absolute)) {
      continue;
    }
    if (!noise) noise.emplace(problem, recipe, expected).probe_nearby(inputs, 2);
    const double honest = kMargin * std::ranges::max(noise->of(k));
    const double absolute = std::max(spread * kShareOfSpread, honest);
    // An output that is itself mostly rounding, such as a sum of deviations, has nothing to show.
    if (honest > spread / 2 || absolute >= output.tolerance.absolute) continue;
    output.tolerance.absolute = absolute;
    const double largest = std::abs(output.values.real(0)) + spread;
    output.tolerance.most_error = std::min(
        output.tolerance.most_error, kMargin * (absolute + output.tolerance.relative * largest));
    output.is_scaled = true;
  }
}

/// A problem file's reference may have been changed, and its formula not. Then nothing is excused.
Excuse fitting_reference(const Excuse& excuse, const Array& expected) {
  return [excuse, expected](const Array& actual, std::int64_t index, const Tolerance& tolerance) {
    return excuse(actual, index, tolerance) && excuse(expected, index, tolerance);
  };
}

}  // namespace

bool is_beyond_contest(const Problem& problem, Values values) {
  return values != Values::plain && values != Values::special &&
         !(values == Values::large && problem.rounds_once);
}

std::vector<Expectation> expect(Problem& problem, const Recipe& recipe,
                                const std::vector<Array>& inputs) {
  std::vector<Expectation> expected;
  for (Array& values : problem.reference(recipe.column, inputs, recipe.attributes)) {
    const Tolerance tolerance = problem.tolerance_of(values.type());
    expected.push_back({std::move(values), tolerance});
  }
  if (is_beyond_contest(problem, recipe.values)) give_leeway(problem, recipe, inputs, expected);
  if (recipe.values == Values::plain) scale_tolerances(problem, recipe, inputs, expected);
  for (std::size_t k = 0; k < expected.size(); ++k) {
    const Excuse excuse = problem.excuse(recipe.column, inputs, recipe.attributes, k);
    if (excuse) expected[k].leeway.excuse = fitting_reference(excuse, expected[k].values);
  }
  return expected;
}

std::vector<Array> outputs_like(const std::vector<Expectation>& expected) {
  std::vector<Array> outputs;
  outputs.reserve(expected.size());
  for (const Expectation& output : expected) {
    outputs.emplace_back(output.values.type(), output.values.shape());
  }
  return outputs;
}

Case call_for(const Problem& problem, const Recipe& recipe, const std::vector<Array>& inputs,
              const std::vector<Array>& outputs) {
  Case c;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    c.inputs.emplace_back(inputs[i].tensor()).name = "the input " + problem.inputs[i].name;
  }
  for (const Array& output : outputs) c.outputs.push_back(output.tensor());
  c.attributes = recipe.attributes;
  c.cores = recipe.cores;
  return c;
}

std::vector<InputNames> input_names(const Problem& problem) {
  std::vector<InputNames> names;
  names.reserve(problem.inputs.size());
  for (const InputRule& input : problem.inputs) names.push_back({input.name, input.axes});
  return names;
}

}  // namespace tilecast::judge
