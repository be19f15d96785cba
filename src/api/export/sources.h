// The sources that ship inside exported kernels.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace tilecast {

/// `path` is from src/.
std::string_view shipped_text(std::string_view path);

/// Each line of `text` after "// ".
std::string as_comment(std::string_view text);

using Blanks = std::map<std::string_view, std::string>;

/// A blank looks like @name@.
std::string fill_blanks(std::string_view text, const Blanks& blanks);

/// Joins sources into one text, each after those that it includes, and each once. Our namespaces
/// stay open from one to the next.
class Amalgam {
 public:
  /// `path` is as in an #include, such as "core/axes.h".
  void add(std::string_view path);

  /// Says that the text comes after this source, so that it is not added.
  void leave_out(std::string_view path) { added_.emplace(path); }

  /// Adds code to the namespace tilecast::ascend. It may start with #include lines.
  void add_code(std::string_view title, std::string_view code);

  /// The includes of other people's headers, and then the sources.
  std::string text() const;

  /// An empty amalgam, for a file that includes this one's text.
  Amalgam sequel() const;

 private:
  void include(std::string_view line);
  void append(std::string_view title, std::string_view code, int depth);

  std::set<std::string, std::less<>> added_;
  std::set<std::string> standard_includes_;
  std::set<std::string> vendor_includes_;
  std::string body_;
  int depth_ = 0;  ///< How many of our namespaces are open at the end of the body.
};

}  // namespace tilecast
