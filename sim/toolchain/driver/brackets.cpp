// Older programs qualify functions as the vendor's compiler does inside: `[aicore]` and
// `[host, aicore]`.
#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {
namespace {

/// More of the declaration follows a qualifier, and an operator follows an index or a capture.
bool continues_declaration(const Tokens& tokens, Tokens::Index i) {
  return (tokens.is_word(i) && tokens[i] != "mutable") || tokens[i] == "~" || tokens[i] == "::";
}

}  // namespace

std::string without_bracket_qualifiers(std::string_view text, std::string_view for_both_sides) {
  if (text.find("aicore]") == std::string_view::npos &&
      text.find("[aicore") == std::string_view::npos) {
    return std::string(text);
  }
  const Tokens tokens(text);
  std::vector<Edit> edits;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "[") continue;
    const Tokens::Index close = tokens[i + 2] == "," ? i + 4 : i + 2;
    if (tokens[close] != "]" || !continues_declaration(tokens, close + 1)) continue;
    const std::string_view first = tokens[i + 1];
    const std::string_view last = tokens[close - 1];
    const bool has_host = first == "host" || last == "host";
    if (first != "aicore" && last != "aicore") continue;
    for (Tokens::Index part = i; part < close; ++part) {
      edits.push_back({tokens.begin_of(part), tokens.end_of(part), ""});
    }
    const std::string qualifier(has_host ? for_both_sides : "__aicore__");
    edits.push_back({tokens.begin_of(close), tokens.end_of(close), " " + qualifier + " "});
  }
  return with_edits(text, std::move(edits));
}

}  // namespace tilecast_sim::driver
