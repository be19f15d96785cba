// What the checks report.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/device/machine/source_line.h"

namespace tilecast_sim {

enum class Check {
  ub_overflow,
  out_of_bounds,
  misaligned,
  truncated,
  bad_parameter,
  uninitialized,
  pipe_race,
  core_race,
  cache_line,
  queue_misuse,
  flag_misuse,
  register_state,
  precision,
  host_race,
  mutex_misuse,
  local_mem_bar,
  register_misuse,
  overlap
};

enum class Severity { warning, error };

/// As in "pipe-race".
std::string_view name_of(Check check);

struct Finding {
  Check check;
  Severity severity;
  SourceLine source;
  std::string message;
  std::vector<std::string> notes;
  std::string kernel;  ///< Empty for the host's.
  std::int64_t block = -1;

  bool repeats(const Finding& other) const {
    return check == other.check && severity == other.severity && source == other.source;
  }
};

/// `file:line: error: message [check]`, and a line for each note.
std::string to_text(const Finding& finding);

/// One line, without its end.
std::string to_json(const Finding& finding);

/// Adds notes to a finding, or drops them if the finding was a repeat.
class Notes {
 public:
  explicit Notes(std::shared_ptr<Finding> finding) : finding_(std::move(finding)) {}

  template <class... Args>
  Notes note(fmt::format_string<Args...> format, Args&&... args) {
    if (finding_ != nullptr) add(format, fmt::make_format_args(args...));
    return *this;
  }

  /// For the other access of a pair, or where something was made.
  template <class... Args>
  Notes note_at(Site site, fmt::format_string<Args...> format, Args&&... args) {
    if (finding_ != nullptr) add(format, fmt::make_format_args(args...), &site);
    return *this;
  }

  Notes fix(std::string_view advice) { return note("fix: {}", advice); }

 private:
  void add(fmt::string_view format, fmt::format_args args, const Site* site = nullptr);

  std::shared_ptr<Finding> finding_;  ///< Its last copy tells that the finding is complete.
};

/// Keeps the first finding of each check at each line.
class Findings {
 public:
  /// Who the next findings are about.
  void blame(std::string_view kernel, std::int64_t block) {
    kernel_ = kernel;
    block_ = block;
  }

  template <class... Args>
  Notes error(Check check, Site site, fmt::format_string<Args...> format, Args&&... args) {
    return add(check, Severity::error, site, format, fmt::make_format_args(args...));
  }

  template <class... Args>
  Notes warning(Check check, Site site, fmt::format_string<Args...> format, Args&&... args) {
    return add(check, Severity::warning, site, format, fmt::make_format_args(args...));
  }

  /// `watcher` hears of each new error or warning, as soon as it has all its notes.
  void watch(std::function<void(const Finding&)> watcher) { watcher_ = std::move(watcher); }

  /// Null if it is a repeat.
  Finding* keep(Finding finding);
  void append(const Findings& later);

  /// Drops each warning that has turned out to be an error, of the same check at the same line.
  void drop_outdone_warnings();

  const std::vector<Finding>& list() const { return list_; }
  bool has_error() const;
  bool has(Check check) const;

 private:
  struct Key {
    Check check;
    Severity severity;
    Site site;

    bool operator==(const Key&) const = default;
  };

  Notes add(Check check, Severity severity, Site site, fmt::string_view format,
            fmt::format_args args);

  std::string_view kernel_;
  std::int64_t block_ = -1;
  std::vector<Key> seen_;  ///< Spares a repeat the cost of its text.
  std::vector<Finding> list_;
  std::function<void(const Finding&)> watcher_;
};

}  // namespace tilecast_sim
