// `tilecast bench`: the operators' speed against what the memory system allows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tilecast::bench {

struct BenchOptions {
  bool json = false;
  int threads = 0;                   ///< 0 keeps the library's default.
  std::string cases;                 ///< A cases file. Empty means the built-in cases.
  std::optional<std::int64_t> draw;  ///< The seed of random cases, in place of a file.
  std::string filter;                ///< Keeps the cases whose name contains it.
  bool quick = false;                ///< Keeps the first large case of each operator or formula.
  bool list = false;                 ///< Prints the cases' names, and times nothing.

  /// One case, spelled on the command line, in place of a list.
  std::string op;
  std::vector<std::string> operands;
  std::optional<std::string> alpha;
  std::optional<std::string> beta;
};

/// Prints the results and returns 0, or returns 1 if an operator gave a wrong answer. Throws Error
/// for bad input, before anything is timed.
int bench_command(const BenchOptions& options);

}  // namespace tilecast::bench
