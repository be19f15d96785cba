#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "graph/types.h"

namespace ge {

/// Holds no std::string, so that programs built with either of libstdc++'s string ABIs can pass it.
class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : AscendString(text, text != nullptr ? std::strlen(text) : 0) {}
  AscendString(const char* text, size_t length) {
    if (text == nullptr || length == 0) return;
    text_.resize(length + 1);
    std::memcpy(text_.data(), text, length);
  }

  /// Never null.
  const char* GetString() const { return text_.empty() ? "" : text_.data(); }
  size_t GetLength() const { return text_.empty() ? 0 : text_.size() - 1; }

  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }
  bool operator>(const AscendString& other) const { return text_ > other.text_; }
  bool operator<=(const AscendString& other) const { return text_ <= other.text_; }
  bool operator>=(const AscendString& other) const { return text_ >= other.text_; }

 private:
  std::vector<char> text_;
};

}  // namespace ge
