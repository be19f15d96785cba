#include "tools/judge/sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/broadcast.h"
#include "tilecast/error.h"

namespace tilecast::judge {
namespace {

/// A size is a sum of these. Doubles are exact for every size that can fit, and do not overflow.
struct SizeTerm {
  double factor = 1;
  std::vector<std::string> names{};
};

/// problem_server.py has checked that names and numbers alternate with *, + and -.
std::vector<SizeTerm> terms_of(const std::string& axis) {
  std::vector<SizeTerm> terms(1);
  for (std::size_t start = 0; start < axis.size();) {
    const std::size_t end = std::min(axis.find_first_of("*+-", start), axis.size());
    const std::string word = axis.substr(start, end - start);
    if (word[0] >= '0' && word[0] <= '9') {
      terms.back().factor *= std::stod(word);
    } else {
      terms.back().names.push_back(word);
    }
    if (end < axis.size() && axis[end] != '*') terms.push_back({axis[end] == '-' ? -1.0 : 1.0});
    start = end + 1;
  }
  return terms;
}

std::vector<std::string> names_in(const std::string& axis) {
  std::vector<std::string> names;
  for (const SizeTerm& term : terms_of(axis)) {
    names.insert(names.end(), term.names.begin(), term.names.end());
  }
  return names;
}

/// How many of an input's last axes have a size in its rule.
std::ptrdiff_t sized_count(const InputRule& rule) {
  if (is_free(rule) || has_any_shape(rule)) return 0;
  return std::ssize(rule.axes) - (is_open(rule) ? 1 : 0);
}

/// Of all inputs, without "*", "?" and "...".
std::vector<std::string> sized_axes(const Problem& problem) {
  std::vector<std::string> axes;
  for (const InputRule& rule : problem.inputs) {
    axes.insert(axes.end(), rule.axes.end() - sized_count(rule), rule.axes.end());
  }
  return axes;
}

/// A name that stands alone as an axis is that axis, even if an attribute has the name too.
bool is_size_attribute(const Problem& problem, const std::string& name) {
  const auto rule = std::ranges::find(problem.attributes, name, &AttributeRule::name);
  return rule != problem.attributes.end() &&
         std::holds_alternative<std::int64_t>(rule->choices[0]) &&
         std::ranges::count(sized_axes(problem), name) == 0;
}

/// The name that the size of `axis` tells: the only unknown one, if it occurs once.
std::optional<std::string> only_unknown(const std::string& axis, const Sizes& known) {
  std::vector<std::string> names = names_in(axis);
  std::erase_if(names, [&](const std::string& name) { return known.contains(name); });
  return names.size() == 1 ? std::optional(names[0]) : std::nullopt;
}

/// Adds what the axes tell to `known`. Where no whole number suits a name, it gets a near one.
void solve_sizes(const std::vector<std::string>& axes, const Shape& given, Sizes& known) {
  for (std::size_t before = SIZE_MAX; before != known.size();) {
    before = known.size();
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const std::optional<std::string> name = only_unknown(axes[i], known);
      if (!name) continue;
      known[*name] = 0;
      const std::int64_t offset = size_of_axis(axes[i], known);
      known[*name] = 1;
      const std::int64_t slope = size_of_axis(axes[i], known) - offset;
      if (slope != 0) known[*name] = (given[i] - offset) / slope;
    }
  }
}

std::string range_misfit(const std::string& what, std::int64_t value, AxisRange range) {
  if (value < range.low)
    return fmt::format("{} is {}, but at least {} is needed", what, value, range.low);
  if (value > range.high)
    return fmt::format("{} is {}, but at most {} is allowed", what, value, range.high);
  return "";
}

/// `given` has a size for each of the sized axes.
std::string size_misfit(const Problem& problem, const Shape& given, const Sizes& known) {
  const std::vector<std::string> axes = sized_axes(problem);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (size_of_axis(axes[i], known) == given[i]) continue;
    return fmt::format("the axis '{}' cannot have the size {} here", axes[i], given[i]);
  }
  for (const std::string& name : axis_names(problem)) {
    std::string why = range_misfit(name, known.at(name), range_of(problem, name));
    if (!why.empty()) return why;
  }
  return "";
}

/// The axes of a case, sorted by the kind of rule that they fall under.
struct SortedAxes {
  Shape free;  ///< What the inputs with "*" broadcast to.
  std::optional<Shape> leading;
  Shape sized;
};

std::string sort_axes(const InputRule& rule, const Shape& shape, SortedAxes& axes) {
  if (is_free(rule)) return join_shapes(axes.free, shape) ? "" : rule.name + " does not broadcast";
  if (has_any_shape(rule)) return "";
  const std::ptrdiff_t own = sized_count(rule);
  if (is_open(rule) ? std::ssize(shape) < own : std::ssize(shape) != own) {
    return fmt::format("the rank of {} must be {}{}", rule.name, is_open(rule) ? "at least " : "",
                       own);
  }
  axes.sized.insert(axes.sized.end(), shape.end() - own, shape.end());
  if (!is_open(rule)) return "";
  const Shape start(shape.begin(), shape.end() - own);
  if (axes.leading.value_or(start) != start) return "'...' differs between the inputs";
  axes.leading = start;
  return "";
}

/// Beside inputs with rules, the free ones must expand to the shape that those give.
std::string broadcast_misfit(const Problem& problem, const SortedAxes& axes, const Sizes& known) {
  if (std::ranges::none_of(problem.inputs, is_free)) return "";
  Shape whole = axes.free;
  if (axes.leading || !axes.sized.empty()) {
    Shape given = axes.leading.value_or(Shape());
    for (const std::string& name : axis_names(problem)) given.push_back(known.at(name));
    if (!join_shapes(whole, given) || whole != given) {
      return "an input with '*' does not broadcast to the other inputs' axes";
    }
  }
  return range_misfit("the number of elements", count_of(whole), {0, kMostElements});
}

std::string value_misfit(const Problem& problem, const Recipe& recipe) {
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const std::optional<Interval> range = value_range(problem, recipe, i);
    if (!range || range->low < range->high) continue;
    return fmt::format("the range of {} is empty: it goes from {} up to {}", problem.inputs[i].name,
                       range->low, range->high);
  }
  return "";
}

/// An index that its type cannot hold would wrap, and point somewhere else.
Interval held_by(ContestType type, Interval range) {
  if (is_float(type) || type == ContestType::boolean) return range;
  const double count = std::ldexp(1.0, 8 * static_cast<int>(size_of(type)));
  const double least = name_of(type).starts_with('u') ? 0 : -count / 2;
  return {std::max(range.low, least), std::min(range.high, least + count)};
}

void check_value_ranges(const Problem& problem, const Sizes& known) {
  for (const InputRule& rule : problem.inputs) {
    for (const std::string& size : {rule.low_size, rule.high_size}) {
      for (const std::string& name : names_in(size)) {
        if (known.contains(name)) continue;
        throw ValueError(fmt::format(
            "the range of '{}' uses '{}', which is neither an axis nor an integer attribute",
            rule.name, name));
      }
    }
  }
}

}  // namespace

std::vector<std::string> axis_names(const Problem& problem) {
  std::vector<std::string> names;
  for (const std::string& axis : sized_axes(problem)) {
    for (const std::string& name : names_in(axis)) {
      if (std::ranges::count(names, name) > 0 || is_size_attribute(problem, name)) continue;
      names.push_back(name);
    }
  }
  return names;
}

bool has_size_rules(const Problem& problem) {
  return !problem.axis_ranges.empty() ||
         std::ranges::any_of(sized_axes(problem), [](const std::string& axis) {
           return axis.find_first_of("*+-") != std::string::npos;
         });
}

AxisRange range_of(const Problem& problem, const std::string& name) {
  const auto found = problem.axis_ranges.find(name);
  if (found != problem.axis_ranges.end()) return found->second;
  return {name == "..." ? 0 : 1, kMostElements};
}

Sizes attribute_sizes(const Problem& problem, const std::vector<Attribute>& values) {
  Sizes sizes;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string& name = problem.attributes[i].name;
    if (is_size_attribute(problem, name)) sizes[name] = std::get<std::int64_t>(values[i]);
  }
  return sizes;
}

std::int64_t size_of_axis(const std::string& axis, const Sizes& sizes) {
  constexpr double kHuge = 0x1p53;
  double sum = 0;
  for (const SizeTerm& term : terms_of(axis)) {
    double product = term.factor;
    for (const std::string& name : term.names) product *= static_cast<double>(sizes.at(name));
    sum += product;
  }
  return static_cast<std::int64_t>(std::fmax(-kHuge, std::fmin(sum, kHuge)));
}

Sizes sizes_in(const Problem& problem, const Recipe& recipe) {
  Shape given;
  for (std::size_t i = 0; i < recipe.shapes.size(); ++i) {
    const Shape& shape = recipe.shapes[i];
    given.insert(given.end(), shape.end() - sized_count(problem.inputs[i]), shape.end());
  }
  Sizes known = attribute_sizes(problem, recipe.attributes);
  solve_sizes(sized_axes(problem), given, known);
  return known;
}

Recipe resized(const Problem& problem, Recipe recipe, const std::string& name, std::int64_t size) {
  Sizes sizes = sizes_in(problem, recipe);
  sizes[name] = size;
  for (std::size_t i = 0; i < recipe.shapes.size(); ++i) {
    const InputRule& rule = problem.inputs[i];
    for (std::ptrdiff_t back = 1; back <= sized_count(rule); ++back) {
      recipe.shapes[i].end()[-back] = size_of_axis(rule.axes.end()[-back], sizes);
    }
  }
  return recipe;
}

std::optional<Interval> value_range(const Problem& problem, const Recipe& recipe,
                                    std::size_t input) {
  const InputRule& rule = problem.inputs[input];
  if (!rule.range || (rule.low_size.empty() && rule.high_size.empty())) return rule.range;
  const Sizes sizes = sizes_in(problem, recipe);
  const auto end = [&](const std::string& size, double number) {
    return size.empty() ? number : static_cast<double>(size_of_axis(size, sizes));
  };
  return held_by(recipe.column[input],
                 {end(rule.low_size, rule.range->low), end(rule.high_size, rule.range->high)});
}

void check_sizes(const Problem& problem) {
  std::vector<Attribute> values;
  values.reserve(problem.attributes.size());
  for (const AttributeRule& rule : problem.attributes) values.push_back(rule.choices[0]);
  Sizes known = attribute_sizes(problem, values);
  const std::vector<std::string> axes = sized_axes(problem);
  solve_sizes(axes, Shape(axes.size(), 1), known);
  const std::vector<std::string> names = axis_names(problem);
  for (const std::string& name : names) {
    if (known.contains(name)) continue;
    throw ValueError(fmt::format(
        "the shapes do not tell the size of '{}'; it needs an axis where it is the only unknown "
        "name and occurs once",
        name));
  }
  check_value_ranges(problem, known);
  for (const auto& [name, range] : problem.axis_ranges) {
    if (name == "..." ? std::ranges::any_of(problem.inputs, is_open)
                      : std::ranges::count(names, name) > 0) {
      continue;
    }
    throw ValueError("axis_ranges has '" + name + "', which is not an axis of an input");
  }
}

bool join_shapes(Shape& whole, const Shape& shape) {
  if (whole.size() < shape.size()) whole.insert(whole.begin(), shape.size() - whole.size(), 1);
  return broadcast_into(whole.data(), std::ssize(whole), {shape.data(), std::ssize(shape)});
}

std::string misfit(const Problem& problem, const Recipe& recipe) {
  SortedAxes axes;
  for (std::size_t i = 0; i < recipe.shapes.size(); ++i) {
    std::string why = sort_axes(problem.inputs[i], recipe.shapes[i], axes);
    if (!why.empty()) return why;
  }
  const Sizes known = sizes_in(problem, recipe);
  std::string why =
      range_misfit("the number of axes in '...'", std::ssize(axes.leading.value_or(Shape())),
                   range_of(problem, "..."));
  if (why.empty()) why = size_misfit(problem, axes.sized, known);
  if (why.empty()) why = broadcast_misfit(problem, axes, known);
  return why.empty() ? value_misfit(problem, recipe) : why;
}

}  // namespace tilecast::judge
