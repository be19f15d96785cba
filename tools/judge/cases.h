// Which cases to run, and how to write one down.
#pragma once

#include <limits>

#include "tools/judge/sizes.h"

namespace tilecast::judge {

inline constexpr std::int64_t kUsualElements = 300000;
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
  /// The problem's own cases are held only to limits that the user gave.
  int max_listed_rank = std::numeric_limits<int>::max();
  std::int64_t max_listed_elements = kMostElements;
};

/// Those of the problem's own cases that are within the scope.
std::vector<Recipe> listed_cases(const Problem& problem, const Scope& scope);

/// The problem's own cases and generated ones, small ones first.
std::vector<Recipe> choose_cases(const Problem& problem, const Scope& scope);

/// Simpler cases within the scope, the boldest first.
std::vector<Recipe> simpler_cases(const Problem& problem, const Scope& scope, const Recipe& recipe);

/// A column goes by the type of its first input that is not a condition.
ContestType main_type(const Column& column);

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
