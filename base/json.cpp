#include "base/json.h"

namespace tilecast {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string json_line(const Json& json) {
  std::string line;
  // Line breaks within strings are escaped, so these are all between values.
  for (const char c : json_text(json, 0)) {
    if (c != '\n') {
      line += c;
    } else if (line.ends_with(',')) {
      line += ' ';
    }
  }
  return line;
}

}  // namespace tilecast
