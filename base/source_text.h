#pragma once

#include <map>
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

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace tilecast
