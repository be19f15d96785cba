#include "api/export/sources.h"

#include <stdexcept>

namespace tilecast {
namespace {

struct Source {
  std::string_view path;
  std::string_view text;
};

constexpr Source kSources[] = {
#if __has_include("shipped_sources.inc")  // It is generated, so a linter may lack it.
#include "shipped_sources.inc"
#endif
    {}};

const Source* find_source(std::string_view path) {
  for (const Source& source : kSources) {
    if (source.path == path) return &source;
  }
  return nullptr;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace

std::string_view shipped_text(std::string_view path) {
  const Source* source = find_source(path);
  if (source == nullptr) throw std::logic_error("this program does not carry " + std::string(path));
  return source->text;
}

void Amalgam::add(std::string_view path) {
  constexpr std::string_view kInclude = "#include ";
  if (!added_.emplace(path).second) return;
  std::string own = "\n// ---- " + std::string(path) + " ----\n";
  for (std::string_view rest = shipped_text(path); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!line.starts_with(kInclude)) {
      const bool is_needless = line == "#pragma once" || (line.empty() && own.ends_with("\n\n"));
      if (!is_needless) own.append(line).append("\n");
      continue;
    }
    const std::string_view name =
        line.substr(kInclude.size() + 1, line.size() - kInclude.size() - 2);
    if (find_source(name) != nullptr) {
      add(name);
    } else {
      (line.ends_with('>') ? standard_includes_ : vendor_includes_).emplace(line);
    }
  }
  body_ += own;
}

std::string Amalgam::text() const {
  std::string text;
  for (const auto* includes : {&standard_includes_, &vendor_includes_}) {
    if (!includes->empty()) text += "\n";
    for (const std::string& line : *includes) text += line + "\n";
  }
  return text + body_;
}

Amalgam Amalgam::sequel() const {
  Amalgam next;
  next.added_ = added_;
  return next;
}

}  // namespace tilecast
