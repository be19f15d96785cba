// The sources that ship inside exported kernels.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace tilecast {

/// `path` is from src/.
std::string_view shipped_text(std::string_view path);

/// Joins sources into one text, each after those that it includes, and each once.
class Amalgam {
 public:
  /// `path` is as in an #include, such as "ops/add.h".
  void add(std::string_view path);

  /// The includes of other people's headers, and then the sources.
  std::string text() const;

  /// An empty amalgam, for a file that includes this one's text.
  Amalgam sequel() const;

 private:
  std::set<std::string, std::less<>> added_;
  std::set<std::string> standard_includes_;
  std::set<std::string> vendor_includes_;
  std::string body_;
};

}  // namespace tilecast
