// The compiler's command line: bisheng's, which is Clang's with a few more flags.
#pragma once

#include <string>
#include <vector>

#include "sim/arch/chip.h"

namespace tilecast_sim::driver {

using Words = std::vector<std::string>;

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
  std::vector<Input> inputs;  ///< In order, which matters to the linker.
  Words projects;             ///< Folders of operator projects.
  Words preprocessor;         ///< For that step alone.
  Words compiler;             ///< For every step.
  std::string standard = "-std=c++17";
  bool check_pointers = true;
  bool has_debug_information = false;
  bool writes_dependencies = false;
  bool names_dependency_file = false;
  bool names_dependency_target = false;
  bool verbose = false;
};

/// Throws std::invalid_argument.
Options parse_options(const Words& arguments);

std::string usage();

}  // namespace tilecast_sim::driver
