// A profile set against an earlier one. Every time is modelled, and in microseconds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/profile/summary.h"

namespace tilecast::profile {

/// Its text is printable.
struct Baseline {
  std::string subject;
  std::string chip;
  double microseconds = 0;
  std::map<std::string, double> busy_us{};
  std::map<std::string, double> line_us{};  ///< By `name_of_line`.
};

struct Change {
  std::string name;
  double before_us = 0;
  double after_us = 0;
};

struct Comparison {
  std::string subject;  ///< This and the next are the baseline's.
  std::string chip;
  Change total;
  std::vector<Change> busy{};
  std::vector<Change> lines{};  ///< Those that changed most.
};

/// An edit moves lines, so they are matched by their text and not by their number.
std::string name_of_line(std::string_view pipe, const std::string& call, const std::string& text);

Comparison compare(const Baseline& baseline, const Summary& summary);

}  // namespace tilecast::profile
