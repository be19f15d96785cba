// The sizes of a problem's axes, such as "n", "64" and "2*n+1", and whether shapes obey them.
#pragma once

#include "tools/judge/problem.h"

namespace tilecast::judge {

using Sizes = std::map<std::string, std::int64_t>;

inline bool is_free(const InputRule& rule) { return rule.axes.front() == "*"; }
inline bool has_any_shape(const InputRule& rule) { return rule.axes.front() == "?"; }
inline bool is_open(const InputRule& rule) { return rule.axes.front() == "..."; }

/// The names of the axes, the innermost last. Attributes that sizes use are not among them.
std::vector<std::string> axis_names(const Problem& problem);

/// Whether an axis has a range, or a size that is computed.
bool has_size_rules(const Problem& problem);

/// For an axis's name, or for "...", whose range counts axes.
AxisRange range_of(const Problem& problem, const std::string& name);

/// The integer attributes that sizes use.
Sizes attribute_sizes(const Problem& problem, const std::vector<Attribute>& values);

/// `sizes` has every name of `axis`. The result saturates far beyond any memory.
std::int64_t size_of_axis(const std::string& axis, const Sizes& sizes);

/// What each name stands for in a case that fits the problem.
Sizes sizes_in(const Problem& problem, const Recipe& recipe);

/// The case with another size for the axis `name`, in every input that uses it.
Recipe resized(const Problem& problem, Recipe recipe, const std::string& name, std::int64_t size);

/// The range of an input's values in a case that fits the problem.
std::optional<Interval> value_range(const Problem& problem, const Recipe& recipe,
                                    std::size_t input);

/// Throws ValueError if the shapes of a case would not tell each name's size, or if a range uses
/// an unknown name.
void check_sizes(const Problem& problem);

/// Joins `shape` into `whole`, or says that they do not broadcast.
bool join_shapes(Shape& whole, const Shape& shape);

/// Why the shapes break the problem's rules. Empty if they obey them.
std::string misfit(const Problem& problem, const Recipe& recipe);

}  // namespace tilecast::judge
