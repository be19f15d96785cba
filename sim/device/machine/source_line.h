#pragma once

#include <optional>
#include <span>
#include <string>

#include "tilecast_sim/base.h"

namespace tilecast_sim {

struct SourceLine {
  std::string file;
  int line = 0;

  bool operator==(const SourceLine&) const = default;
};

/// A Site that is only a code address is looked up with `addr2line`. Failing that, the file is the
/// binary and an offset into it, and the line is 0.
SourceLine line_of(Site site);

/// The first of these return addresses that is in the user's own source.
std::optional<SourceLine> first_user_line(std::span<void* const> frames);

/// As in "add.asc:12".
std::string to_string(Site site);

}  // namespace tilecast_sim
