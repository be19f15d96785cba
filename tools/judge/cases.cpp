#include "tools/judge/cases.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "tools/judge/values.h"

#include "core/broadcast.h"

namespace tilecast::judge {
namespace {

/// Of 32 bytes. Few kernels have larger tiles, since several must fit in UB.
constexpr std::int64_t kBlocksInTile = 1024;
/// More than one copy can move.
constexpr std::int64_t kManyRows = 4200;

/// A case before it meets the problem. Each pattern has a letter for each of the last axes of an
/// input that broadcasts: 'n' for the whole size, or '1'. An empty one is the whole shape.
struct Sketch {
  Shape shape;
  int cores = 0;
  Values values = Values::plain;
  std::vector<std::string> patterns = {};
  std::vector<Attribute> attributes = {};  ///< Empty to draw them.
};

bool is_free(const InputRule& rule) { return rule.axes.front() == "*"; }
bool is_open(const InputRule& rule) { return rule.axes.front() == "..."; }
bool has_range(const InputRule& rule) { return rule.range.has_value(); }
bool is_fixed(const std::string& axis) { return axis[0] >= '0' && axis[0] <= '9'; }

/// The names of the axes, the innermost last.
std::vector<std::string> axis_names(const Problem& problem) {
  std::vector<std::string> names;
  for (const InputRule& rule : problem.inputs) {
    for (const std::string& axis : rule.axes) {
      if (axis == "*" || axis == "..." || is_fixed(axis)) continue;
      if (std::ranges::find(names, axis) == names.end()) names.push_back(axis);
    }
  }
  return names;
}

std::vector<Shape> shapes_for(const Problem& problem, const Sketch& sketch) {
  const std::vector<std::string> names = axis_names(problem);
  Shape whole = sketch.shape;
  if (whole.size() < names.size()) whole.insert(whole.begin(), names.size() - whole.size(), 1);
  const auto named = whole.end() - std::ssize(names);
  std::vector<Shape> shapes;
  for (const InputRule& rule : problem.inputs) {
    const std::string pattern =
        shapes.size() < sketch.patterns.size() ? sketch.patterns[shapes.size()] : "";
    Shape& shape = shapes.emplace_back();
    if (is_free(rule)) {
      const auto start = pattern.empty() ? names.empty() ? whole.begin() : named
                                         : whole.end() - std::ssize(pattern);
      shape.assign(start, whole.end());
      for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == '1') shape[i] = 1;
      }
      continue;
    }
    for (const std::string& axis : rule.axes) {
      if (axis == "...") {
        shape.assign(whole.begin(), named);
      } else {
        shape.push_back(is_fixed(axis) ? std::stoll(axis)
                                       : named[std::ranges::find(names, axis) - names.begin()]);
      }
    }
  }
  return shapes;
}

/// One input broadcasts, or two neighbours do. Many inputs share these cases out among them.
void add_broadcasts(const Problem& problem, std::int64_t block, std::vector<Sketch>& sketches) {
  constexpr std::size_t kInputsForEachCase = 4;
  const std::size_t count = problem.inputs.size();
  const std::size_t sharers =
      (std::ranges::count_if(problem.inputs, is_free) + kInputsForEachCase - 1) /
      kInputsForEachCase;
  std::size_t first_turn = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_free(problem.inputs[i])) continue;
    std::size_t turn = first_turn++;
    const auto add = [&](Shape shape, int cores, const char* own, const char* next = "") {
      if (turn++ % sharers != 0) return;
      std::vector<std::string> patterns(count);
      patterns[(i + 1) % count] = next;
      patterns[i] = own;
      sketches.push_back({std::move(shape), cores, Values::plain, patterns});
    };
    add({4 * block + 3}, 2, "1");
    add({5, 3}, 0, "n");
    add({7, 2 * block}, 3, "1n");
    add({3, block + 1}, 1, "n1");
    add({9, 4 * block}, 0, "n1", "1n");
    add({3, 5, 7}, 4, "n1n", "n1");
    add({2, 2, 2, 2, 2, 2, 2, 2, 3}, 2, "n1n1n1n1n", "1n1n1n1n1");
    add({kBlocksInTile * block + 3}, 1, "1");
    add({block, block}, 2, "n1", "1n");  // The counts are equal, but not the shapes.
    for (const char* row_or_column : {"n", "n1"}) {
      add({block, block}, 1, row_or_column);  // The count does not tell which it is.
      add({600, block}, 2, row_or_column);    // More rows on a core than a call has repeats.
      add({kManyRows, 3}, 1, row_or_column);
      add({2, (kBlocksInTile + 1) * block}, 2, row_or_column);
    }
  }
}

/// All inputs broadcast at once, and each of them meets every pattern of three axes.
void add_mixed_broadcasts(const Problem& problem, std::int64_t block,
                          std::vector<Sketch>& sketches) {
  constexpr std::array kPatterns = {"nnn", "1", "n1n", "n1", "n11", "n", "nn1", "nn"};
  if (std::ranges::count_if(problem.inputs, is_free) < 3) return;
  for (std::size_t round = 0; round < kPatterns.size(); ++round) {
    std::vector<std::string> patterns;
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
      // The odd factor keeps inputs that are eight apart from always looking alike.
      const std::size_t pace = 1 + 2 * (i / kPatterns.size());
      patterns.emplace_back(kPatterns[(i + round * pace) % kPatterns.size()]);
    }
    const Shape shape = round % 2 == 0 ? Shape{3, 5, block + 1} : Shape{37, 11, 2 * block};
    sketches.push_back({shape, 3, Values::plain, patterns});
  }
}

void add_other_values(const Problem& problem, std::vector<Sketch>& sketches) {
  const auto add = [&](Values values, Shape shape) {
    const bool has_nan = values == Values::special || values == Values::rare;
    if (!has_nan || problem.special_attributes.empty()) {
      sketches.push_back({std::move(shape), 2, values});
      return;
    }
    for (const auto& attributes : problem.special_attributes) {
      sketches.push_back({shape, 2, values, {}, attributes});
    }
  };
  if (!std::ranges::all_of(problem.inputs, has_range)) {
    for (const Values values : {Values::special, Values::large, Values::small}) {
      add(values, {8, kRun});
    }
    add(Values::rare, {16, kRun});
    add(Values::negative, {8, kRun + 3});  // Padding with zeros then shows in a maximum.
  }
  add(Values::ties, {8, kRun});
  add(Values::zeros, {2, kRun});
}

std::vector<Sketch> sketches_for(const Problem& problem, const Scope& scope, std::int64_t block) {
  const auto random = [&](int which, int most) {
    return static_cast<std::int64_t>(1 + scramble(scope.seed * 8 + which + block * 64) % most);
  };
  std::vector<Sketch> sketches = {{{1}},
                                  {{block - 1}},
                                  {{block}},
                                  {{block + 1}},
                                  {{2 * block + 1}, 2},
                                  {{3, 5}},
                                  {{8 * block + 1}, 1},
                                  {{40 * block - 1}},
                                  {{64 * block}, 8},
                                  {{67, block + 3}, 7},
                                  {{2, 1, 2, 1, 2, 1, 2, 1, 2, 3}, 3},
                                  {{random(0, 9), random(1, 9), random(2, 99)}, 5},
                                  {{4097}, 1},
                                  {{16384}, 2},
                                  {{33, 257 + random(3, 200)}},
                                  {{65536 + block + 1}, 1},
                                  // Unequal shares, of several tiles each.
                                  {{6250 * block - 3}, 3},
                                  {{256, 512}}};
  if (!axis_names(problem).empty()) {
    sketches.push_back({{kManyRows, 3}, 1});
    sketches.push_back({{3, kBlocksInTile * block + 3}, 2});
  }
  add_other_values(problem, sketches);
  if (scope.broadcasts) {
    add_broadcasts(problem, block, sketches);
    add_mixed_broadcasts(problem, block, sketches);
  }
  if (scope.max_elements > kUsualElements) {
    const std::int64_t longest = std::min(scope.max_elements, scope.max_last_axis);
    for (const std::int64_t wanted : {longest, std::min<std::int64_t>(longest, 4099)}) {
      const std::int64_t row = std::max(wanted - wanted % scope.multiple, scope.multiple);
      const std::int64_t rows = std::max<std::int64_t>(scope.max_elements / row, 1);
      const char* pattern = scope.broadcasts && wanted != longest ? "n" : "";
      sketches.push_back({rows > 1 ? Shape{rows, row} : Shape{row}, 0, Values::plain, {pattern}});
    }
  }
  return sketches;
}

/// Folds the leading axes together, and fits the last one. False if it cannot be done.
bool narrow(Sketch& sketch, const Scope& scope) {
  Shape& shape = sketch.shape;
  while (std::ssize(shape) > scope.max_rank) {
    if (!sketch.patterns.empty()) return false;
    shape[1] *= shape[0];
    shape.erase(shape.begin());
  }
  shape.back() = (shape.back() + scope.multiple - 1) / scope.multiple * scope.multiple;
  shape.back() = std::min(shape.back(), scope.max_last_axis / scope.multiple * scope.multiple);
  return shape.back() > 0 && count_of(shape) <= scope.max_elements;
}

std::vector<Attribute> attributes_for(const Problem& problem, const Column& column,
                                      std::uint64_t random) {
  std::vector<Attribute> values;
  for (const AttributeRule& rule : problem.attributes) {
    random = scramble(random);
    Attribute value = rule.choices[random % rule.choices.size()];
    if (problem.attributes_are_factors && !is_float(column.back())) {
      value = std::ceil(std::abs(std::get<float>(value)));
    }
    values.push_back(value);
  }
  return values;
}

std::int64_t weight_of(const Recipe& recipe) {
  std::int64_t elements = 0;
  for (const Shape& shape : recipe.shapes) elements += count_of(shape);
  return elements;
}

}  // namespace

bool join_shapes(Shape& whole, const Shape& shape) {
  if (whole.size() < shape.size()) whole.insert(whole.begin(), shape.size() - whole.size(), 1);
  return broadcast_into(whole.data(), std::ssize(whole), {shape.data(), std::ssize(shape)});
}

ContestType main_type(const Column& column) {
  const auto found =
      std::ranges::find_if(column, [](ContestType type) { return type != ContestType::boolean; });
  return found == column.end() ? column.front() : *found;
}

bool fits(const Problem& problem, const std::vector<Shape>& shapes) {
  std::map<std::string, std::int64_t> sizes;
  std::optional<Shape> leading;
  Shape whole;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const InputRule& rule = problem.inputs[i];
    const Shape& shape = shapes[i];
    if (is_free(rule)) {
      if (!join_shapes(whole, shape)) return false;
      continue;
    }
    const std::ptrdiff_t own = std::ssize(rule.axes) - (is_open(rule) ? 1 : 0);
    if (is_open(rule) ? std::ssize(shape) < own : std::ssize(shape) != own) return false;
    if (is_open(rule)) {
      const Shape start(shape.begin(), shape.end() - own);
      if (leading.value_or(start) != start) return false;
      leading = start;
    }
    for (std::ptrdiff_t back = 1; back <= own; ++back) {
      const std::string& axis = rule.axes.end()[-back];
      const std::int64_t size = shape.end()[-back];
      const std::int64_t wanted = is_fixed(axis) ? std::stoll(axis) : size;
      if (sizes.try_emplace(axis, wanted).first->second != size) return false;
    }
  }
  if (sizes.empty() && !leading) return count_of(whole) <= kMostElements;
  // Beside inputs with rules, the free ones must expand to the shape that those give.
  Shape given = leading.value_or(Shape());
  for (const std::string& name : axis_names(problem)) given.push_back(sizes[name]);
  Shape joined = given;
  return join_shapes(joined, whole) && joined == given && count_of(given) <= kMostElements;
}

std::vector<Recipe> choose_cases(const Problem& problem, const Scope& scope) {
  std::vector<Recipe> recipes;
  std::set<std::string> known;
  for (const Column& column : scope.columns) {
    const auto block = static_cast<std::int64_t>(32 / size_of(column[problem.inputs.size() - 1]));
    for (Sketch& sketch : sketches_for(problem, scope, block)) {
      if (!is_worth_trying(problem, column, sketch.values) || !narrow(sketch, scope)) continue;
      Recipe recipe = {column, shapes_for(problem, sketch),
                       attributes_for(problem, column, scramble(scope.seed) + recipes.size()),
                       scope.cores > 0 ? scope.cores : std::min(sketch.cores, scope.chip_cores),
                       sketch.values};
      if (!sketch.attributes.empty()) recipe.attributes = sketch.attributes;
      const bool is_small = std::ranges::all_of(
          recipe.shapes, [&](const Shape& shape) { return count_of(shape) <= scope.max_elements; });
      if (is_small && fits(problem, recipe.shapes) &&
          known.insert(to_text(problem, recipe)).second) {
        recipes.push_back(std::move(recipe));
      }
    }
  }
  std::ranges::stable_sort(recipes, {}, weight_of);
  return recipes;
}

std::vector<Recipe> simpler_cases(const Problem& problem, const Scope& scope,
                                  const Recipe& recipe) {
  std::vector<Recipe> simpler;
  const auto offer = [&](auto change) {
    Recipe next = recipe;
    for (Shape& shape : next.shapes) {
      const std::int64_t last = shape.empty() ? 1 : shape.back();
      change(shape);
      if (!shape.empty() && shape.back() != last && shape.back() % scope.multiple != 0) return;
    }
    if (next.shapes != recipe.shapes && fits(problem, next.shapes)) simpler.push_back(next);
  };
  std::set<std::int64_t, std::greater<>> sizes;
  std::size_t rank = 0;
  for (const Shape& shape : recipe.shapes) {
    sizes.insert(shape.begin(), shape.end());
    rank = std::max(rank, shape.size());
  }
  offer([&](Shape& shape) {
    if (rank > 1 && shape.size() == rank) shape.erase(shape.begin());
  });
  // Equal sizes change together, which keeps the inputs in step whatever ties them.
  for (const std::int64_t size : sizes) {
    std::set<std::int64_t> smaller = {1, 2, scope.multiple};
    for (std::int64_t step = size / 2; step > 0; step /= 2) {
      smaller.insert((size - step) / scope.multiple * scope.multiple);
    }
    for (const std::int64_t next : smaller) {
      if (next < 1 || next >= size) continue;
      offer([&](Shape& shape) { std::ranges::replace(shape, size, next); });
    }
  }
  return simpler;
}

}  // namespace tilecast::judge
