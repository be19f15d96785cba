#include "sim/device/machine/finding.h"

#include <algorithm>
#include <array>

#include "base/json.h"

namespace tilecast_sim {
namespace {

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

}  // namespace

std::string_view name_of(Check check) {
  constexpr std::array<std::string_view, 18> kNames = {
      "ub-overflow",   "out-of-bounds",   "misaligned", "truncated",  "bad-parameter",
      "uninitialized", "pipe-race",       "core-race",  "cache-line", "queue-misuse",
      "flag-misuse",   "register-state",  "precision",  "host-race",  "mutex-misuse",
      "local-mem-bar", "register-misuse", "overlap"};
  return kNames[static_cast<std::size_t>(check)];
}

std::string to_text(const Finding& finding) {
  std::string text =
      fmt::format("{}:{}: {}: {} [{}]\n", finding.source.file, finding.source.line,
                  name_of(finding.severity), finding.message, name_of(finding.check));
  if (finding.block >= 0)
    text += fmt::format("  note: on core {} of kernel {}\n", finding.block, finding.kernel);
  for (const std::string& note : finding.notes) text += fmt::format("  note: {}\n", note);
  return text;
}

std::string to_json(const Finding& finding) {
  using tilecast::Json;
  const bool on_core = finding.block >= 0;
  return tilecast::json_line({{"check", name_of(finding.check)},
                              {"severity", name_of(finding.severity)},
                              {"file", finding.source.file},
                              {"line", finding.source.line},
                              {"message", finding.message},
                              {"kernel", on_core ? Json(finding.kernel) : Json()},
                              {"core", on_core ? Json(finding.block) : Json()},
                              {"notes", finding.notes}});
}

void Notes::add(fmt::string_view format, fmt::format_args args, const Site* site) {
  finding_->notes.push_back(fmt::vformat(format, args) +
                            (site != nullptr ? " at " + to_string(*site) : ""));
}

Notes Findings::add(Check check, Severity severity, Site site, fmt::string_view format,
                    fmt::format_args args) {
  const Key key = {check, severity, site};
  if (std::find(seen_.begin(), seen_.end(), key) != seen_.end()) return Notes(nullptr);
  seen_.push_back(key);
  Finding* kept = keep({check,
                        severity,
                        line_of(site),
                        fmt::vformat(format, args),
                        {},
                        std::string(kernel_),
                        block_});
  if (kept == nullptr) return Notes(nullptr);
  if (!watcher_) return Notes({kept, [](Finding* /*kept*/) {}});
  return Notes(
      {kept, [this, index = list_.size() - 1](Finding* /*kept*/) { watcher_(list_[index]); }});
}

Finding* Findings::keep(Finding finding) {
  for (const Finding& kept : list_) {
    if (finding.repeats(kept)) return nullptr;
  }
  return &list_.emplace_back(std::move(finding));
}

void Findings::append(const Findings& later) {
  for (const Finding& finding : later.list_) keep(finding);
}

void Findings::drop_outdone_warnings() {
  const std::vector<Finding> all = list_;
  std::erase_if(list_, [&all](const Finding& one) {
    return one.severity == Severity::warning &&
           std::any_of(all.begin(), all.end(), [&one](const Finding& other) {
             return other.severity == Severity::error && other.check == one.check &&
                    other.source == one.source;
           });
  });
}

bool Findings::has_error() const {
  return std::any_of(list_.begin(), list_.end(),
                     [](const Finding& f) { return f.severity == Severity::error; });
}

bool Findings::has(Check check) const {
  return std::any_of(list_.begin(), list_.end(),
                     [check](const Finding& f) { return f.check == check; });
}

}  // namespace tilecast_sim
