// The results, as text for people or JSON for programs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/bench/measure.h"

namespace tilecast::bench {

struct Report {
  std::string cpu;
  std::string instruction_set;
  int threads = 0;
  std::vector<Timing> large;
  std::vector<Timing> small;
  std::vector<Timing> scaling;

  /// How far the process's peak rose once the tensors were in place. It bounds the scratch memory
  /// of all threads together, and also counts code that was paged in.
  std::optional<std::int64_t> extra_memory_bytes;
};

std::string to_json(const Report& report);

/// The text comes in parts, so that each row can be shown as soon as it is measured.
std::string text_header(const Report& report);
std::string large_heading(std::size_t name_width);
std::string large_row(const Timing& timing, std::size_t name_width);
std::string text_footer(const Report& report, std::size_t name_width);

}  // namespace tilecast::bench
