// A project's kernel may be called `sqrt` or `select`, since the device has no C library. Here it
// has one, so such kernels get C++ linkage, which makes them overloads with symbols of their own.
// Other programs may link to their kernels by name.
#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {
namespace {

bool precedes_declaration(std::string_view token) {
  return token.empty() || token == ";" || token == "{" || token == "}";
}

/// `qualifier` is a __global__. Without a linkage of its own, the kernel may lie in an extern "C"
/// block.
void give_cpp_linkage(const Tokens& tokens, Tokens::Index qualifier, std::vector<Edit>& edits) {
  Tokens::Index first = qualifier;
  while (!precedes_declaration(tokens[first - 1])) --first;
  bool needs_linkage = true;
  for (Tokens::Index i = first; !precedes_declaration(tokens[i]); ++i) {
    if (tokens[i] == "extern" && tokens[i + 1] == "\"C\"") {
      edits.push_back({tokens.begin_of(i + 1), tokens.end_of(i + 1), "\"C++\""});
    }
    needs_linkage &= tokens[i] != "extern" && tokens[i] != "static" && tokens[i] != ">";
  }
  if (needs_linkage) {
    edits.push_back({tokens.begin_of(first), tokens.begin_of(first), "extern \"C++\" "});
  }
}

}  // namespace

void edit_kernel_linkage(const Tokens& tokens, std::vector<Edit>& edits) {
  bool is_project = false;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    is_project |= tokens[i] == kProjectMark;
    if (is_project && tokens[i] == "__global__" && !tokens.is_in_macro(i)) {
      give_cpp_linkage(tokens, i, edits);
    }
  }
}

}  // namespace tilecast_sim::driver
