// Calls with template arguments that the vendor's Clang takes as they are, and GCC does not.
#include <algorithm>
#include <set>

#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {
namespace {

using Names = std::set<std::string_view>;

/// The library's functions, and whether a using-directive shows those of AscendC itself.
struct Library {
  Names outer;
  Names of_registers;
  bool is_shown = false;

  bool hides(std::string_view name) const {
    return outer.contains(name) ? !is_shown : of_registers.contains(name);
  }
};

/// `open` is the brace of AscendC, or of AscendC::Reg.
void add_functions(const Tokens& tokens, Tokens::Index open, Library& library) {
  Names& names = tokens[open - 1] == "Reg" ? library.of_registers : library.outer;
  const Tokens::Index end = tokens.partner(open);
  for (Tokens::Index i = open + 1; i < end; ++i) {
    if (tokens[i - 1] == "void" && tokens[i + 1] == "(") names.insert(tokens[i]);
    if (tokens[i - 1] == "Reg" && tokens[i] == "{") add_functions(tokens, i, library);
    if (tokens.opens(i)) i = std::max(i, tokens.partner(i));
  }
}

bool is_qualified(const Tokens& tokens, Tokens::Index i) {
  return tokens[i - 1] == "::" || tokens[i - 1] == "." || tokens[i - 1] == "->";
}

}  // namespace

// Clang finds `ReduceSum<float>(tensor, ...)` through the namespace of its arguments. Before C++20,
// GCC does so only if it sees some function template of that name.
void edit_template_names(const Tokens& tokens, std::vector<Edit>& edits) {
  Library library;
  Names with_arguments;
  Names not_functions;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    const bool is_library = tokens[i] == "AscendC";
    if (tokens[i - 1] == "namespace" && (is_library || tokens[i] == "tilecast_sim")) {
      library.is_shown |= is_library && tokens[i + 1] == ";";
      if (tokens[i + 1] != "{") continue;
      if (is_library) add_functions(tokens, i + 1, library);
      i = std::max(i, tokens.partner(i + 1));
    } else if (library.hides(tokens[i]) && !is_qualified(tokens, i) && tokens[i + 1] != "(") {
      (tokens[i + 1] == "<" ? with_arguments : not_functions).insert(tokens[i]);
    }
  }
  for (const std::string_view name : with_arguments) {
    if (not_functions.contains(name) || !library.hides(name)) continue;
    const std::size_t at = tokens.begin_of(0);
    edits.push_back(
        {at, at, "template <class T> void " + std::string(name) + "(typename T::never); "});
  }
}

// GCC 12 crashes on `Cast<float, half, trait>(...)` if only the trait depends on a template, as its
// static member does. It sees that dependence once the address is taken.
void edit_static_traits(const Tokens& tokens, std::vector<Edit>& edits) {
  Names traits;
  bool is_static = false;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens[i];
    is_static = word == "static" || (is_static && (tokens.is_word(i) || word == "::"));
    if (is_static && tokens[i - 1] == "CastTrait") traits.insert(word);
  }
  // A class may declare a member after the functions that use it.
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i - 1] == "," && tokens[i + 1] == ">" && tokens[i + 2] == "(" &&
        traits.contains(tokens[i]))
      edits.push_back({tokens.begin_of(i), tokens.begin_of(i), "*&"});
  }
}

}  // namespace tilecast_sim::driver
