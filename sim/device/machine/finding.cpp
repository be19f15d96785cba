#include "sim/device/machine/finding.h"

#include <algorithm>
#include <array>

namespace tilecast_sim {
namespace {

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

/// The length of the UTF-8 sequence that `text` starts with, or 0 if it is not a sound one.
std::size_t utf8_length(std::string_view text) {
  const auto byte = [text](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  const int first = byte(0);
  if (first < 0x80) return 1;
  if (first < 0xC2 || first > 0xF4) return 0;
  const int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const int most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  const std::size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

// A JSON library would be most of this library's compile time, for this one function.
std::string quoted(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) {
      json += "\\ufffd";
    } else if (length == 1 && (text[0] < ' ' || text[0] == '"' || text[0] == '\\')) {
      json += fmt::format("\\u{:04x}", static_cast<int>(text[0]));
    } else {
      json += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return json + "\"";
}

}  // namespace

std::string_view name_of(Check check) {
  constexpr std::array<std::string_view, 12> kNames = {
      "ub-overflow",   "out-of-bounds", "misaligned",  "truncated",
      "bad-parameter", "uninitialized", "pipe-race",   "core-race",
      "cache-line",    "queue-misuse",  "flag-misuse", "host-race"};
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
  std::string notes;
  for (const std::string& note : finding.notes) notes += (notes.empty() ? "" : ", ") + quoted(note);
  const bool on_core = finding.block >= 0;
  return fmt::format(
      R"({{"check": "{}", "severity": "{}", "file": {}, "line": {}, "message": {}, "kernel": {}, "core": {}, "notes": [{}]}})",
      name_of(finding.check), name_of(finding.severity), quoted(finding.source.file),
      finding.source.line, quoted(finding.message), on_core ? quoted(finding.kernel) : "null",
      on_core ? std::to_string(finding.block) : "null", notes);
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
  return Notes(keep({check,
                     severity,
                     line_of(site),
                     fmt::vformat(format, args),
                     {},
                     std::string(kernel_),
                     block_}));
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
