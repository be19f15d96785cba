// This header is slow to compile, so no other header includes it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tilecast {

/// Its keys keep their order.
using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD. A negative `indent` gives the shortest text.
std::string json_text(const Json& json, int indent = -1);

/// On one line, with a space after each colon and comma.
std::string json_line(const Json& json);

}  // namespace tilecast
