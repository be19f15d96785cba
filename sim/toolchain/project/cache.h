// Keeps what has been built, by the content of all that went into it. Any number of processes may
// share it.
#pragma once

#include <functional>

#include "sim/toolchain/driver/options.h"
#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

using driver::Words;

struct Built {
  Path file;
  Paths inputs;  ///< The files that the compiler read.
};

class Cache {
 public:
  /// `tools` stands for the compiler and the toolkit, and is part of every key.
  explicit Cache(Words tools);

  /// A folder of these files, named by their content. `files` alternates names and texts.
  Path folder_of(const Words& files) const;

  /// Runs `command` unless its result is there. It is given `-o`, and if it `compiles`, `-MD`.
  Built build(const Words& command, const char* extension, bool compiles) const;

 private:
  Path root_;
  Words tools_;
};

}  // namespace tilecast_sim::project
