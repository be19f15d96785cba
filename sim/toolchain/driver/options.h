// The compiler's command line: bisheng's, which is Clang's with a few more flags.
#pragma once

#include <string>
#include <vector>

#include "sim/arch/chip.h"

namespace tilecast_sim::driver {

using Words = std::vector<std::string>;

inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

enum class Goal {
  program,
  shared_library,
  static_library,
  objects,
  syntax,
  preprocessed,
  dependencies,
  rewritten,
  help,
  version,
};

/// `linker` stands for all that goes to the linker as it is: objects, libraries and flags.
enum class Language { ascend_c, cpp, c, linker };

struct Input {
  std::string text;
  Language language;
};

struct Options {
  Goal goal = Goal::program;
  const Architecture* architecture = &architectures().front();
  std::string output;
  std::string launch_headers;  ///< The folder for a kernel library's headers, if it is one.
  std::vector<Input> inputs;   ///< In order, which matters to the linker.
  Words projects;              ///< Folders of operator projects.
  Words preprocessor;          ///< For that step alone.
  Words compiler;              ///< For every step.
  std::string standard = "-std=c++17";
  bool check_pointers = true;
  bool check_device_rules = true;
  bool is_strict = false;      ///< A warning of the device rules fails the build.
  bool keeps_remarks = false;  ///< For a cache. See `remarks_file`.
  bool has_debug_information = false;
  bool writes_dependencies = false;
  bool names_dependency_file = false;
  bool names_dependency_target = false;
  bool verbose = false;
};

/// With --keep-remarks, the warnings and notes of the device rules go to this file, unprinted.
inline std::string remarks_file(const std::string& output) { return output + ".remarks"; }

/// Throws std::invalid_argument.
Options parse_options(const Words& arguments);

std::string usage();

}  // namespace tilecast_sim::driver
