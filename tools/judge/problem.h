// What a kernel is asked to compute.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "api/callee.h"
#include "tools/judge/compare.h"

namespace tilecast::judge {

/// A type for each input and then each output, like a column of an operator's definition.
using Column = std::vector<ContestType>;

/// What a case's inputs hold. Special values are infinities, NaN and the integer limits, and `rare`
/// has one of them among many plain ones.
enum class Values { plain, special, large, small, negative, ties, zeros, rare };

/// With a seed, it decides a case.
struct Recipe {
  Column column;
  std::vector<Shape> shapes;  ///< Of the inputs.
  std::vector<Attribute> attributes;
  int cores = 0;  ///< 0 for the chip's.
  Values values = Values::plain;

  bool operator==(const Recipe&) const = default;
};

inline constexpr std::int64_t kMostElements = 67108864;

/// Both ends are allowed.
struct AxisRange {
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// From `low`, up to but without `high`.
struct Interval {
  double low = 0;
  double high = 0;
};

/// In `axes`, a name stands for the same size in every input, and a number for itself. "..." may
/// come first, for any further axes. A lone "*" is any shape that broadcasts with the others.
/// Names and numbers may be joined by *, + and -. A lone "?" is any shape at all.
struct InputRule {
  std::string name;
  std::vector<std::string> axes;
  std::optional<Interval> range{};  ///< Of all its values. Without one, they are the contest's.
  /// Sizes, such as "n", that take the place of the range's ends. Empty where an end is a number.
  std::string low_size{}, high_size{};
};

struct AttributeRule {
  std::string name;
  std::vector<Attribute> choices;  ///< At least one, and all of one type.
};

class Problem {
 public:
  virtual ~Problem() = default;

  /// Computed in 64 bits, and rounded once to the column's output types.
  virtual std::vector<Array> reference(const Column& column, const std::vector<Array>& tensors,
                                       const std::vector<Attribute>& values) = 0;

  /// The same steps in the inputs' own precision, where that can be had. It shows where an honest
  /// kernel overflows or loses its digits.
  virtual std::vector<Array> narrow_reference(const Column& column,
                                              const std::vector<Array>& tensors,
                                              const std::vector<Attribute>& values) {
    return reference(column, tensors, values);
  }

  /// For an output that has more than one right value. The result may refer to `tensors`.
  virtual Excuse excuse(const Column& /*column*/, const std::vector<Array>& /*tensors*/,
                        const std::vector<Attribute>& /*values*/, std::size_t /*output*/) const {
    return nullptr;
  }

  /// Our own exported kernel, if the problem is ours. Throws Error if the chip cannot run it.
  virtual std::optional<std::string> our_source(const std::vector<Column>& /*wanted*/,
                                                std::string_view /*chip*/) const {
    return std::nullopt;
  }

  std::size_t output_count() const { return columns.front().size() - inputs.size(); }

  Tolerance tolerance_of(ContestType type) const {
    return tolerances.contains(type) ? tolerances.at(type) : usual_tolerance(type);
  }

  std::vector<InputRule> inputs;
  std::map<std::string, AxisRange> axis_ranges;
  std::vector<Recipe> cases;  ///< Those that the problem lists.
  bool generates_cases = true;
  std::vector<AttributeRule> attributes;
  /// If there are any, each of these is tried on special values, and no others are.
  std::vector<std::vector<Attribute>> special_attributes;
  std::vector<Column> columns;
  std::map<ContestType, Tolerance> tolerances;  ///< Where they are not the usual ones.
  std::vector<ContestType> usual_types;  ///< Those judged unless others are asked for. Empty: all.
  bool attributes_are_factors = false;   ///< Then integer tensors get whole ones.
  /// Then a right kernel meets the contest's absolute limit even on large values.
  bool rounds_once = false;
  bool takes_other_types = false;  ///< The columns are only those that were asked for.
  std::set<Values> skipped_values;
  std::vector<std::string> warnings;  ///< About the problem itself.
};

/// Throws ValueError for a name that is not in the operator table.
std::unique_ptr<Problem> operator_problem(const std::string& name);

/// `dtypes` is the text of `--dtypes`. Throws Error if the formula does not take those.
std::unique_ptr<Problem> formula_problem(const Callee& callee, const std::string& dtypes);

/// Throws ValueError for a faulty file, and if there is no Python with NumPy.
std::unique_ptr<Problem> python_problem(const std::string& file);

}  // namespace tilecast::judge
