#include "tools/judge/cases.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tools/judge/values.h"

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

bool has_range(const InputRule& rule) { return rule.range.has_value(); }
bool fits(const Problem& problem, const Recipe& recipe) { return misfit(problem, recipe).empty(); }

/// Sizes that are too small move up by the lower bound, so that they still differ.
std::int64_t moved_into(AxisRange range, std::int64_t size) {
  return std::min(size < range.low ? range.low + size - 1 : size, range.high);
}

void fold_first_axis(Shape& shape) {
  if (shape.size() > 1) shape[1] *= shape[0];
  shape.erase(shape.begin());
}

/// The axes of "...", and then one for each name, all within their ranges.
Shape whole_shape(const Problem& problem, const std::vector<std::string>& names, Shape whole) {
  const AxisRange leading = range_of(problem, "...");
  while (std::ssize(whole) < std::ssize(names) + leading.low) whole.insert(whole.begin(), 1);
  while (std::ssize(whole) > std::ssize(names) + leading.high) fold_first_axis(whole);
  auto size = whole.end() - std::ssize(names);
  for (const std::string& name : names) {
    *size = moved_into(range_of(problem, name), *size);
    ++size;
  }
  return whole;
}

std::vector<Shape> shapes_for(const Problem& problem, const Sketch& sketch) {
  const std::vector<std::string> names = axis_names(problem);
  const Shape whole = whole_shape(problem, names, sketch.shape);
  const auto named = whole.end() - std::ssize(names);
  Sizes sizes = attribute_sizes(problem, sketch.attributes);
  for (std::ptrdiff_t i = 0; i < std::ssize(names); ++i) sizes[names[i]] = named[i];
  std::vector<Shape> shapes;
  for (const InputRule& rule : problem.inputs) {
    std::string pattern =
        shapes.size() < sketch.patterns.size() ? sketch.patterns[shapes.size()] : "";
    if (pattern.size() > whole.size()) pattern.erase(0, pattern.size() - whole.size());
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
        shape.push_back(size_of_axis(axis, sizes));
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

/// Each named axis in turn is long, and at each end of its range, while the others are short.
void add_axis_ends(const Problem& problem, std::int64_t block, std::vector<Sketch>& sketches) {
  const std::vector<std::string> names = axis_names(problem);
  Shape short_axes = {2};
  for (std::int64_t i = 0; i < std::ssize(names); ++i) short_axes.push_back(3 - i % 2);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const AxisRange range = range_of(problem, names[i]);
    for (const std::int64_t size : {range.low, 4 * block + 1, range.high}) {
      if (size == kMostElements) continue;  // It has no upper bound.
      sketches.push_back({short_axes, 3});
      sketches.back().shape[i + 1] = size;
    }
  }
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
  if (has_size_rules(problem)) add_axis_ends(problem, block, sketches);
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
    fold_first_axis(shape);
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

/// The limits on rank and on the last axis, for an input with the most axes.
bool keeps_axis_limits(const Recipe& recipe, const Scope& scope, int max_rank) {
  const auto order = [](const Shape& shape) { return std::pair(shape.size(), count_of(shape)); };
  const Shape& shape = *std::ranges::max_element(recipe.shapes, {}, order);
  const std::int64_t last = shape.empty() ? scope.multiple : shape.back();
  return std::ssize(shape) <= max_rank && last <= scope.max_last_axis && last % scope.multiple == 0;
}

bool has_sizes_up_to(const Recipe& recipe, std::int64_t elements) {
  return std::ranges::all_of(recipe.shapes, [&](const Shape& shape) {
    return std::ranges::all_of(shape, [](std::int64_t size) { return size > 0; }) &&
           count_of(shape) <= elements;
  });
}

bool broadcasts(const Problem& problem, const Recipe& recipe) {
  std::set<Shape> shapes;
  for (std::size_t i = 0; i < recipe.shapes.size(); ++i) {
    if (is_free(problem.inputs[i])) shapes.insert(recipe.shapes[i]);
  }
  return shapes.size() > 1;
}

/// Factors and lower bounds enlarge a sketch. If it were then dropped, its kind of values would be.
std::vector<Shape> shapes_within(const Problem& problem, Sketch sketch, std::int64_t elements) {
  const auto is_small = [&](const Shape& shape) { return count_of(shape) <= elements; };
  while (true) {
    std::vector<Shape> shapes = shapes_for(problem, sketch);
    std::int64_t& longest = *std::ranges::max_element(sketch.shape);
    if (longest == 1 || std::ranges::all_of(shapes, is_small) || !has_size_rules(problem)) {
      return shapes;
    }
    longest = (longest + 1) / 2;
  }
}

std::vector<Recipe> generated_cases(const Problem& problem, const Scope& scope) {
  std::vector<Recipe> recipes;
  std::set<std::string> known;
  for (const Column& column : scope.columns) {
    const auto block = static_cast<std::int64_t>(32 / size_of(column[problem.inputs.size() - 1]));
    for (Sketch& sketch : sketches_for(problem, scope, block)) {
      if (!is_worth_trying(problem, column, sketch.values) || !narrow(sketch, scope)) continue;
      if (sketch.attributes.empty()) {
        sketch.attributes = attributes_for(problem, column, scramble(scope.seed) + recipes.size());
      }
      Recipe recipe = {
          column, shapes_within(problem, sketch, scope.max_elements), sketch.attributes,
          scope.cores > 0 ? scope.cores : std::min(sketch.cores, scope.chip_cores), sketch.values};
      if (!has_sizes_up_to(recipe, scope.max_elements) || !fits(problem, recipe)) continue;
      // Ranges and computed sizes may have undone what `narrow` did.
      if (has_size_rules(problem) && !keeps_axis_limits(recipe, scope, scope.max_rank)) continue;
      if (known.insert(to_text(problem, recipe)).second) recipes.push_back(std::move(recipe));
    }
  }
  return recipes;
}

bool is_listed(const Problem& problem, const Recipe& recipe) {
  return std::ranges::any_of(problem.cases, [&](const Recipe& listed) {
    return listed.shapes == recipe.shapes && listed.attributes == recipe.attributes;
  });
}

/// Sizes such as n and 2*n stay in step only if the name itself shrinks.
void add_shorter_axes(const Problem& problem, const Scope& scope, const Recipe& recipe,
                      std::vector<Recipe>& simpler) {
  const Sizes sizes = sizes_in(problem, recipe);
  for (const std::string& name : axis_names(problem)) {
    const std::int64_t size = sizes.at(name);
    for (std::int64_t step = size - range_of(problem, name).low; step > 0; step /= 2) {
      Recipe next = resized(problem, recipe, name, size - step);
      if (has_sizes_up_to(next, scope.max_elements) && fits(problem, next) &&
          keeps_axis_limits(next, scope, scope.max_rank) &&
          std::ranges::count(simpler, next) == 0) {
        simpler.push_back(std::move(next));
      }
    }
  }
}

}  // namespace

ContestType main_type(const Column& column) {
  const auto found =
      std::ranges::find_if(column, [](ContestType type) { return type != ContestType::boolean; });
  return found == column.end() ? column.front() : *found;
}

std::vector<Recipe> listed_cases(const Problem& problem, const Scope& scope) {
  std::vector<Recipe> recipes;
  for (Recipe recipe : problem.cases) {
    if (std::ranges::count(scope.columns, recipe.column) == 0 ||
        !has_sizes_up_to(recipe, scope.max_listed_elements) ||
        !keeps_axis_limits(recipe, scope, scope.max_listed_rank) ||
        (!scope.broadcasts && broadcasts(problem, recipe))) {
      continue;
    }
    recipe.cores = scope.cores > 0 ? scope.cores : std::min(recipe.cores, scope.chip_cores);
    recipes.push_back(std::move(recipe));
  }
  return recipes;
}

std::vector<Recipe> choose_cases(const Problem& problem, const Scope& scope) {
  std::vector<Recipe> recipes;
  if (problem.generates_cases) recipes = generated_cases(problem, scope);
  for (Recipe& recipe : listed_cases(problem, scope)) {
    if (std::ranges::count(recipes, recipe) == 0) recipes.push_back(std::move(recipe));
  }
  std::ranges::stable_sort(recipes, {}, weight_of);
  return recipes;
}

std::vector<Recipe> simpler_cases(const Problem& problem, const Scope& scope,
                                  const Recipe& recipe) {
  std::vector<Recipe> simpler;
  // A case may be listed because its attributes suit only its own shapes.
  if (is_listed(problem, recipe)) return simpler;
  const auto offer = [&](auto change) {
    Recipe next = recipe;
    for (Shape& shape : next.shapes) {
      const std::int64_t last = shape.empty() ? 1 : shape.back();
      change(shape);
      if (!shape.empty() && shape.back() != last && shape.back() % scope.multiple != 0) return;
    }
    if (next.shapes != recipe.shapes && fits(problem, next)) simpler.push_back(next);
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
  if (has_size_rules(problem)) add_shorter_axes(problem, scope, recipe, simpler);
  return simpler;
}

}  // namespace tilecast::judge
