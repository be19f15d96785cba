#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tilecast {

/// Valid UTF-8 without control characters. Text that is not UTF-8 is tried as GBK.
std::string printable(std::string text);

/// Reads each file once.
class SourceText {
 public:
  /// Trimmed, printable and of limited length. Empty if there is no such line.
  std::string line(const std::string& file, int number);

  /// The same with its indentation, or nothing if there is no such line.
  std::optional<std::string> indented_line(const std::string& file, int number);

 private:
  std::optional<std::string> whole_line(const std::string& file, int number);

  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace tilecast
