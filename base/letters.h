#pragma once

#include <cctype>
#include <string>

namespace tilecast {

inline std::string upper_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace tilecast
