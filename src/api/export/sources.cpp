#include "api/export/sources.h"

#include <algorithm>
#include <array>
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

constexpr std::string_view kInclude = "#include ";
constexpr auto kOpenings =
    std::to_array<std::string_view>({"namespace tilecast {", "namespace ascend {"});
constexpr auto kClosings =
    std::to_array<std::string_view>({"}  // namespace tilecast", "}  // namespace ascend"});

std::string change_depth(int from, int to) {
  std::string lines;
  while (from < to) lines.append(kOpenings[from++]).append("\n");
  while (from > to) lines.append(kClosings[--from]).append("\n");
  return lines.empty() ? lines : "\n" + lines;
}

}  // namespace

std::string_view shipped_text(std::string_view path) {
  const Source* source = find_source(path);
  if (source == nullptr) throw std::logic_error("this program does not carry " + std::string(path));
  return source->text;
}

std::string as_comment(std::string_view text) {
  std::string comment;
  while (!text.empty()) comment.append("// ").append(take_line(text)).append("\n");
  return comment;
}

std::string fill_blanks(std::string_view text, const Blanks& blanks) {
  std::string filled;
  for (std::size_t open = text.find('@'); open != std::string_view::npos; open = text.find('@')) {
    const std::size_t close = text.find('@', open + 1);
    filled.append(text.substr(0, open)).append(blanks.at(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

void Amalgam::add(std::string_view path) {
  if (added_.emplace(path).second) append(path, shipped_text(path), 0);
}

void Amalgam::add_code(std::string_view title, std::string_view code) {
  append(title, code, static_cast<int>(kOpenings.size()));
}

void Amalgam::include(std::string_view line) {
  const std::string_view name = line.substr(kInclude.size() + 1, line.size() - kInclude.size() - 2);
  if (find_source(name) != nullptr) {
    add(name);
  } else {
    (line.ends_with('>') ? standard_includes_ : vendor_includes_).emplace(line);
  }
}

void Amalgam::append(std::string_view title, std::string_view code, int depth) {
  // Comments wait for the code that they describe, which may be in another namespace.
  std::string waiting = "\n// ---- " + std::string(title) + " ----\n";
  while (!code.empty()) {
    const std::string_view line = take_line(code);
    if (line.starts_with(kInclude)) {
      include(line);
    } else if (std::ranges::count(kOpenings, line) != 0) {
      ++depth;
    } else if (std::ranges::count(kClosings, line) != 0) {
      --depth;
    } else if (line.empty() || line.starts_with("//")) {
      if (!line.empty() || !waiting.ends_with("\n\n")) waiting.append(line).append("\n");
    } else if (line != "#pragma once") {
      body_.append(change_depth(depth_, depth)).append(waiting).append(line).append("\n");
      depth_ = depth;
      waiting.clear();
    }
  }
}

std::string Amalgam::text() const {
  std::string text;
  for (const auto* includes : {&standard_includes_, &vendor_includes_}) {
    if (!includes->empty()) text += "\n";
    for (const std::string& line : *includes) text += line + "\n";
  }
  return text + body_ + change_depth(depth_, 0);
}

Amalgam Amalgam::sequel() const {
  Amalgam next;
  next.added_ = added_;
  return next;
}

}  // namespace tilecast
