// Rewrites `kernel<<<configuration>>>`. The arguments that follow are left alone.
#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {
namespace {

using Index = Tokens::Index;

/// Formatters split the brackets into `<< <` and `>> >`.
bool is_triple(const Tokens& tokens, Index i, std::string_view half) {
  return tokens[i] == half && tokens[i + 1] == half && tokens[i + 2] == half;
}

bool is_name(const Tokens& tokens, Index i) {
  const std::string_view word = tokens[i];
  return tokens.is_word(i) && word != "else" && word != "do" && word != "return";
}

Index template_opening(const Tokens& tokens, Index close) {
  int depth = 0;
  for (Index i = close; i >= 0 && tokens[i] != ";" && !tokens.opens(i); --i) {
    if (tokens.closes(i)) {
      i = tokens.partner(i);
    } else if (tokens[i] == ">") {
      ++depth;
    } else if (tokens[i] == "<" && tokens[i - 1] == "<") {
      --i;  // A shift.
    } else if (tokens[i] == "<" && --depth == 0) {
      return i;
    }
  }
  return Tokens::kNone;
}

/// The start of the expression that ends at `last`: a name, or something that gives a pointer.
Index kernel_start(const Tokens& tokens, Index last) {
  if (tokens[last] == ">") return kernel_start(tokens, template_opening(tokens, last) - 1);
  if (tokens[last] == "]") return kernel_start(tokens, tokens.partner(last) - 1);
  if (tokens[last] == ")") {
    const Index open = tokens.partner(last);
    return is_name(tokens, open - 1) ? kernel_start(tokens, open - 1) : open;
  }
  if (!is_name(tokens, last)) return Tokens::kNone;
  const Index joint = tokens[last - 1] == "template" ? last - 2 : last - 1;
  if (tokens[joint] == "::") {
    const bool qualified = is_name(tokens, joint - 1) || tokens[joint - 1] == ">";
    return qualified ? kernel_start(tokens, joint - 1) : joint;
  }
  const bool joined = tokens[joint] == "." || tokens[joint] == "->" || tokens[joint] == "##";
  return joined ? kernel_start(tokens, joint - 1) : last;
}

/// The statement's last `>>>(`, since an earlier one closes templates in the configuration.
Index launch_closing(const Tokens& tokens, Index open) {
  Index found = Tokens::kNone;
  for (Index i = open + 3; i < tokens.size(); ++i) {
    if (tokens[i] == ";" || tokens.closes(i) || opens_launch(tokens, i)) break;
    if (is_triple(tokens, i, ">") && (tokens[i + 3] == "(" || tokens.is_in_macro(i))) found = i;
    if (tokens.opens(i)) i = tokens.partner(i);
    if (i == Tokens::kNone) break;
  }
  return found;
}

void replace_triple(const Tokens& tokens, Index first, std::string text, std::vector<Edit>& edits) {
  edits.push_back({tokens.begin_of(first), tokens.end_of(first), std::move(text)});
  for (const Index i : {first + 1, first + 2}) {
    edits.push_back({tokens.begin_of(i), tokens.end_of(i), ""});
  }
}

/// GCC's preprocessor spells other alphabets as \U and digits, which a literal turns back.
std::string name_literal(const std::string& kernel) {
  std::string literal = string_literal(kernel);
  for (std::size_t at = 0; (at = literal.find("\\\\U", at)) != std::string::npos;)
    literal.erase(at, 1);
  return literal;
}

/// See tilecast_sim/launch.h for what the two lambdas do.
std::string launch_prefix(const std::string& kernel, const std::string& arguments) {
  return " ::tilecast_sim::launcher(" + name_literal(kernel) +
         ", [&](auto tilecast_probe) -> decltype(tilecast_probe(" + kernel +
         ")) { return (void)tilecast_probe, nullptr; }, [&](auto&... tilecast_arguments) -> "
         "decltype(" +
         kernel + arguments + ") { return ";
}

}  // namespace

bool opens_launch(const Tokens& tokens, Index i) {
  return is_triple(tokens, i, "<") && tokens[i - 1] != "operator";
}

void edit_launches(const Tokens& tokens, std::vector<Edit>& edits, const std::string& conversion) {
  const std::string arguments = conversion.empty() ? "(tilecast_arguments...)"
                                                   : "(" + conversion + "(tilecast_arguments)...)";
  for (Index open = 0; open < tokens.size(); ++open) {
    if (!opens_launch(tokens, open)) continue;
    const Index start = kernel_start(tokens, open - 1);
    if (start == Tokens::kNone) tokens.fail(open, "expected a kernel's name before '<<<'");
    const Index close = launch_closing(tokens, open);
    if (close == Tokens::kNone) tokens.fail(open, "expected '>>>' and arguments after '<<<'");

    const std::size_t at = tokens.begin_of(start);
    edits.push_back({at, at, launch_prefix(tokens.spell(start, open), arguments)});
    replace_triple(tokens, open, arguments + "; }).on(", edits);
    replace_triple(tokens, close, ")", edits);
    open = close + 2;
  }
}

}  // namespace tilecast_sim::driver
