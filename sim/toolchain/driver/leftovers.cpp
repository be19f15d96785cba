// A project's kernel file often keeps a host function that launched the kernel directly, and that
// no longer compiles. Nothing can call it, and the vendor's build does not check it.
#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {
namespace {

bool opens_function_body(const Tokens& tokens, Tokens::Index i) {
  if (tokens[i] != "{" || tokens.partner(i) == Tokens::kNone) return false;
  while (tokens[i - 1] == "const" || tokens[i - 1] == "noexcept") --i;
  return tokens[i - 1] == ")";
}

/// The text between the tokens stays, since it has the line markers.
void empty_if_it_launches(const Tokens& tokens, Tokens::Index body, std::vector<Edit>& edits) {
  const Tokens::Index end = tokens.partner(body);
  Tokens::Index launch = body;
  while (launch < end && !opens_launch(tokens, launch)) ++launch;
  if (launch == end) return;
  edits.push_back({tokens.end_of(body), tokens.end_of(body), " __builtin_trap();"});
  for (Tokens::Index i = body + 1; i < end; ++i) {
    edits.push_back({tokens.begin_of(i), tokens.end_of(i), ""});
  }
}

}  // namespace

std::string without_leftover_launches(std::string text) {
  if (text.find(kProjectMark) == std::string::npos) return text;
  const Tokens tokens(text);
  std::vector<Edit> edits;
  Tokens::Index device_body = Tokens::kNone;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (is_function_qualifier(tokens[i])) device_body = body_opening(tokens, i);
    if (!opens_function_body(tokens, i)) continue;
    if (i > device_body) empty_if_it_launches(tokens, i, edits);
    i = tokens.partner(i);
  }
  return with_edits(text, std::move(edits));
}

}  // namespace tilecast_sim::driver
