// Which cases to run, and how to write one down.
#pragma once

#include <limits>

#include "tools/judge/problem.h"

namespace tilecast::judge {

/// With a seed, it decides a case.
struct Recipe {
  Column column;
  std::vector<Shape> shapes;  ///< Of the inputs.
  std::vector<Attribute> attributes;
  int cores = 0;  ///< 0 for the chip's.
  Values values = Values::plain;
};

inline constexpr std::int64_t kUsualElements = 300000;
inline constexpr std::int64_t kMostElements = 67108864;
inline constexpr int kMostCores = 1024;

/// What the problem promises.
struct Scope {
  std::vector<Column> columns;
  bool broadcasts = true;
  int max_rank = 10;
  std::int64_t max_elements = kUsualElements;
  std::int64_t multiple = 1;  ///< Of the last axis.
  int cores = 0;              ///< 0 for several counts.
  std::uint64_t seed = 0;
  std::int64_t max_last_axis = kMostElements;
  int chip_cores = std::numeric_limits<int>::max();  ///< The several counts stay within this.
};

/// Small ones first.
std::vector<Recipe> choose_cases(const Problem& problem, const Scope& scope);

/// Simpler cases within the scope, the boldest first.
std::vector<Recipe> simpler_cases(const Problem& problem, const Scope& scope, const Recipe& recipe);

/// A column goes by the type of its first input that is not a condition.
ContestType main_type(const Column& column);

/// Joins `shape` into `whole`, or says that they do not broadcast.
bool join_shapes(Shape& whole, const Shape& shape);

/// Whether the shapes obey the problem's rules.
bool fits(const Problem& problem, const std::vector<Shape>& shapes);

/// As in "f32:3x5 f32:5 alpha=2 cores=3 values=special".
std::string to_text(const Problem& problem, const Recipe& recipe);
Recipe parse_case(const Problem& problem, const std::string& text);

/// The entry of `--dtypes` that a case has, for a formula with these inputs.
std::string dtypes_of_case(const std::vector<std::string>& inputs, const std::string& text);

std::string to_text(const Attribute& attribute);
Attribute parse_attribute(const std::string& text, const Attribute& like);

/// Leaves out empty parts.
std::vector<std::string> split(const std::string& text, char separator);

}  // namespace tilecast::judge
