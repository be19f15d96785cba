#pragma once

#include <cstddef>
#include <string>

#include "graph/types.h"

namespace ge {

class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : text_(text != nullptr ? text : "") {}
  AscendString(const char* text, size_t length) {
    if (text != nullptr) text_.assign(text, length);
  }

  /// Never null.
  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }

  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }
  bool operator>(const AscendString& other) const { return text_ > other.text_; }
  bool operator<=(const AscendString& other) const { return text_ <= other.text_; }
  bool operator>=(const AscendString& other) const { return text_ >= other.text_; }

 private:
  std::string text_;
};

}  // namespace ge
