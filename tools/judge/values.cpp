#include "tools/judge/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "tilecast/error.h"

namespace tilecast::judge {
namespace {

constexpr std::array<std::string_view, 8> kValueNames = {"plain",    "special", "large", "small",
                                                         "negative", "ties",    "zeros", "rare"};

double draw_between(std::uint64_t random, Interval range, ContestType type) {
  const double share = static_cast<double>(random >> 11) * 0x1p-53;
  if (is_float(type)) return range.low + share * (range.high - range.low);
  const double low = std::ceil(range.low);
  return low + std::floor(share * (std::ceil(range.high) - low));
}

bool holds_exactly(ContestType type, double value) {
  if (!is_float(type)) return value == std::trunc(value) && std::abs(value) < 100;
  Array one(type, {1});
  one.set(0, value);
  return one.real(0) == value;
}

/// Few values, so that elements equal each other, the usual thresholds and the attributes.
std::vector<double> ties_for(ContestType type, const std::optional<Interval>& range,
                             const std::vector<Attribute>& attributes) {
  std::vector<double> ties = {0, 0, 1, -1, 0.5, -0.5, 1.5, -1.5, 2, -2, 3, -3, 6};
  for (const Attribute& attribute : attributes) {
    const double value = number_in(attribute).value_or(0);
    // A tiny one is an epsilon, which the problem counts on no input to cancel.
    if (std::abs(value) >= 0x1p-7) ties.insert(ties.end(), {value, -value});
  }
  std::erase_if(ties, [&](double value) {
    return !holds_exactly(type, value) || (range && (value < range->low || value >= range->high));
  });
  for (std::uint64_t i = 0; range && ties.size() < 4; ++i) {
    ties.push_back(draw_between(scramble(i), *range, type));
  }
  return ties;
}

/// Draws the elements of one input.
class Source {
 public:
  Source(const Problem& problem, const Recipe& recipe, std::size_t input, std::uint64_t seed)
      : type_(recipe.column[input]),
        values_(recipe.values),
        range_(value_range(problem, recipe, input)),
        rounds_once_(problem.rounds_once),
        stream_(scramble(scramble(seed) + input)) {
    if (values_ == Values::ties && type_ != ContestType::boolean) {
      few_ = ties_for(type_, range_, recipe.attributes);
    }
    if (values_ == Values::zeros && (!range_ || (range_->low <= 0 && range_->high > 0))) few_ = {0};
  }

  void fill(Array& array) const {
    for (std::int64_t i = 0; i < array.count(); ++i) {
      const std::uint64_t random = scramble(stream_ + i);
      if (!few_.empty()) {
        set(array, i, few_[random % few_.size()]);
      } else if (range_) {
        set(array, i, draw_between(random, *range_, type_));
      } else if (is_float(type_)) {
        array.set(i, real(random, i));
      } else {
        array.set(i, integer(random));
      }
    }
  }

 private:
  void set(Array& array, std::int64_t index, double value) const {
    if (is_float(type_)) return array.set(index, value);
    array.set(index, static_cast<std::uint64_t>(static_cast<std::int64_t>(value)));
  }

  double real(std::uint64_t random, std::int64_t index) const {
    using Limits = std::numeric_limits<double>;
    constexpr std::array kSpecial = {
        Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), 0.0, -0.0, 1.0};
    constexpr std::array kAroundOverflow = {65504.0, -65504.0, 16.0, 2.0};
    // The first is enough to overflow exp in f32.
    constexpr std::array kLargeScales = {64.0, 8.0, 64.0, 512.0};
    const double plain = static_cast<double>(random >> 11) * 0x1p-51 - 2;
    const std::size_t pick = random % 10;
    const std::uint64_t run = index / kRun;
    switch (values_) {
      case Values::special:
        return pick < kSpecial.size() ? kSpecial[pick] : plain;
      case Values::rare: {
        const bool is_chosen = scramble(stream_ - run) % kRun == std::uint64_t(index % kRun);
        return is_chosen && run % 4 < 3 ? kSpecial[run % 4] : plain;
      }
      case Values::large:
        if (!rounds_once_) return plain * kLargeScales[run % kLargeScales.size()];
        if (type_ == ContestType::f16 && pick < kAroundOverflow.size())
          return kAroundOverflow[pick];
        return plain * 1024;
      case Values::small:
        return plain / 1024;
      case Values::negative:
        return plain * 16 - 160;
      default:
        return plain;
    }
  }

  std::uint64_t integer(std::uint64_t random) const {
    if (type_ == ContestType::boolean) return random & 1;
    if (values_ == Values::negative) return -(random % 100 + 1);
    const bool has_limits =
        values_ == Values::special || (values_ == Values::large && rounds_once_);
    if (!has_limits) return random % 200000 - 100000;
    const std::uint64_t lowest = std::uint64_t{1} << (8 * size_of(type_) - 1);
    const std::array<std::uint64_t, 4> limits = {lowest, lowest - 1, 1, ~std::uint64_t{0}};
    const std::size_t pick = random >> 61;
    return pick < limits.size() ? limits[pick] : random;
  }

  ContestType type_;
  Values values_;
  std::optional<Interval> range_;
  bool rounds_once_;
  std::uint64_t stream_;
  std::vector<double> few_;  ///< If there are any, every element is one of them.
};

}  // namespace

std::string_view name_of(Values values) { return kValueNames.at(static_cast<std::size_t>(values)); }

Values values_named(std::string_view name) {
  const auto* found = std::ranges::find(kValueNames, name);
  if (found == kValueNames.end()) {
    throw ValueError(
        fmt::format("unknown values '{}'; the kinds are {}", name, fmt::join(kValueNames, " ")));
  }
  return static_cast<Values>(found - kValueNames.begin());
}

std::uint64_t scramble(std::uint64_t x) {
  x = (x + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

bool is_worth_trying(const Problem& problem, const Column& column, Values values) {
  if (problem.skipped_values.contains(values)) return false;
  const bool needs_floats = values == Values::small || values == Values::rare ||
                            (values == Values::large && !problem.rounds_once);
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (is_float(column[i]) && !problem.inputs[i].range) return true;
  }
  return !needs_floats;
}

std::vector<Array> make_inputs(const Problem& problem, const Recipe& recipe, std::uint64_t seed) {
  std::vector<Array> inputs;
  for (std::size_t i = 0; i < recipe.shapes.size(); ++i) {
    Source(problem, recipe, i, seed).fill(inputs.emplace_back(recipe.column[i], recipe.shapes[i]));
  }
  return inputs;
}

}  // namespace tilecast::judge
