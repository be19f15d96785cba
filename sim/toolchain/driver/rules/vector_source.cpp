#include "sim/toolchain/driver/rules/vector_source.h"

#include <algorithm>

namespace tilecast_sim::driver {
namespace {

/// Tokens from `first` up to `end`.
struct Stretch {
  Tokens::Index first;
  Tokens::Index end;
};

constexpr std::size_t kCheapArguments = 16;

/// The parts between the separators that are outside all brackets.
std::vector<Stretch> split_at(const Tokens& tokens, Stretch whole, std::string_view separator) {
  std::vector<Stretch> parts = {{whole.first, whole.end}};
  int angles = 0;
  for (Tokens::Index i = whole.first; i < whole.end; ++i) {
    if (tokens.opens(i)) i = std::max(i, tokens.partner(i));
    if (separator == ",") angles += (tokens[i] == "<" ? 1 : 0) - (tokens[i] == ">" ? 1 : 0);
    if (tokens[i] != separator || angles != 0) continue;
    parts.back().end = i;
    parts.push_back({i + 1, whole.end});
  }
  return parts;
}

bool mentions(const Tokens& tokens, Stretch stretch, std::string_view word) {
  for (Tokens::Index i = stretch.first; i < stretch.end; ++i) {
    if (tokens[i] == word) return true;
  }
  return false;
}

/// The block or the simple statement that starts at `first`.
Stretch statement_at(const Tokens& tokens, Tokens::Index first) {
  Tokens::Index last = first;
  while (last < tokens.size() && tokens[last] != ";" && tokens[last] != "{") {
    last = (tokens.opens(last) ? std::max(last, tokens.partner(last)) : last) + 1;
  }
  return {first, (tokens[last] == "{" ? std::max(last, tokens.partner(last)) : last) + 1};
}

/// Not a member, a function or a number.
bool is_variable(const Tokens& tokens, Tokens::Index i) {
  const auto joins = [](std::string_view word) {
    return word == "." || word == "->" || word == "::";
  };
  return tokens.is_word(i) && tokens[i].find_first_of("0123456789") != 0 && !joins(tokens[i - 1]) &&
         !joins(tokens[i + 1]) && tokens[i + 1] != "(";
}

bool is_declared_at(const Tokens& tokens, Tokens::Index i) {
  return tokens.is_word(i - 1) && tokens[i - 1] != "else";
}

bool is_changed_at(const Tokens& tokens, Tokens::Index i) {
  const auto counts = [&](Tokens::Index at) {
    return (tokens[at] == "+" || tokens[at] == "-") && tokens[at + 1] == tokens[at] &&
           tokens.touches_next(at);
  };
  if (counts(i + 1) || counts(i - 2)) return true;
  if (tokens[i + 1] == "=") return tokens[i + 2] != "=";
  if (tokens[i + 2] == "=" && tokens[i + 1].find_first_of("+-*/%&|^") == 0) return true;
  if (tokens[i - 1] != "(" || tokens[i - 2] != ">") return false;
  Tokens::Index name = i - 2;
  while (name > 0 && tokens[name] != "<" && tokens[name] != ";") --name;
  return tokens[name - 1] == "UpdateMask";
}

class LoopReader {
 public:
  LoopReader(const Tokens& tokens, const SourceMap& map, Findings& findings)
      : tokens_(tokens), map_(map), findings_(findings) {}

  void read(Stretch body) {
    std::vector<std::pair<Tokens::Index, bool>> enclosing;  // Each end, and whether of a loop.
    for (Tokens::Index i = body.first; i < body.end; ++i) {
      while (!enclosing.empty() && i >= enclosing.back().first) enclosing.pop_back();
      const std::string_view word = tokens_[i];
      if (word == "break" && !enclosing.empty() && enclosing.back().second) {
        report(i, rule::kVectorBreak, "a loop of a vector function cannot have 'break'");
      }
      if (word == "do") {
        const Tokens::Index end = statement_at(tokens_, i + 1).end;
        enclosing.emplace_back(end, !never_repeats(end));
      }
      if ((word != "for" && word != "while" && word != "switch") || tokens_[i + 1] != "(") continue;
      const Stretch heading = {i + 2, std::max(i + 2, tokens_.partner(i + 1))};
      const Stretch inside = statement_at(tokens_, heading.end + 1);
      enclosing.emplace_back(inside.end, word != "switch");
      if (word == "while" && !never_repeats(i)) slow(i, "it is not a 'for' loop");
      if (word == "for") read_for(i, split_at(tokens_, heading, ";"), inside);
    }
  }

 private:
  void report(Tokens::Index i, const Rule& rule, const std::string& message) {
    findings_.insert({map_.place_of(tokens_.begin_of(i)), &rule, message});
  }

  /// As the `while (0)` that ends a macro.
  bool never_repeats(Tokens::Index keyword) const {
    return (tokens_[keyword + 2] == "0" || tokens_[keyword + 2] == "false") &&
           tokens_[keyword + 3] == ")";
  }

  void slow(Tokens::Index i, const std::string& reason) {
    report(i, rule::kSoftwareLoop, "this may become a software loop, since " + reason);
  }

  std::string without_spaces(Stretch stretch) const {
    std::string text;
    for (Tokens::Index i = stretch.first; i < stretch.end; ++i) text += tokens_[i];
    return text;
  }

  void read_for(Tokens::Index keyword, const std::vector<Stretch>& parts, Stretch inside) {
    if (parts.size() != 3) return;
    const Stretch condition = parts[1];
    if (tokens_[condition.first + 1] != "<" && tokens_[condition.first + 1] != "<=") return;
    const std::string counter(tokens_[condition.first]);
    check_unchanged({condition.first + 2, condition.end}, counter, inside, "bound");
    check_unchanged(parts[2], counter, inside, "step");

    const std::string step = without_spaces(parts[2]);
    const auto has = [&](std::string_view word) { return mentions(tokens_, parts[0], word); };
    if (step != counter + "++" && step != "++" + counter && step != counter + "+=1") {
      slow(keyword, "its step is not 1");
    } else if (!has("0") && !has("0U") && !has("0u")) {
      slow(keyword, "it does not start at 0");
    } else if (!has("uint16_t") && !has("short")) {
      slow(keyword, "its counter is not a uint16_t");
    }
  }

  void check_unchanged(Stretch part, std::string_view counter, Stretch inside, const char* role) {
    std::set<std::string_view> names;
    for (Tokens::Index i = part.first; i < part.end; ++i) {
      if (is_variable(tokens_, i) && tokens_[i] != counter && !is_changed_at(tokens_, i))
        names.insert(tokens_[i]);
    }
    for (Tokens::Index i = inside.first; i < inside.end; ++i) {
      if (!names.contains(tokens_[i]) || !is_variable(tokens_, i)) continue;
      if (is_declared_at(tokens_, i)) {
        names.erase(tokens_[i]);
      } else if (is_changed_at(tokens_, i)) {
        report(i, rule::kLoopChange,
               "'" + std::string(tokens_[i]) + "' is in the " + role +
                   " of a loop of a vector function, and changing it inside is undefined");
      }
    }
  }

  const Tokens& tokens_;
  const SourceMap& map_;
  Findings& findings_;
};

/// What the parameter is, if a vector function cannot have it.
const char* refused_kind(const Tokens& tokens, Stretch parameter) {
  const auto has = [&](std::string_view word) {
    return split_at(tokens, parameter, word).size() > 1;
  };
  if (tokens[parameter.end - 1] == "]") return "an array";
  if (tokens[parameter.end - 1] == ")" && tokens[tokens.partner(parameter.end - 1) - 1] == ")")
    return "a function";
  if (tokens[parameter.end - 1] == "&" || tokens[parameter.end - 2] == "&") return "a reference";
  return has("*") && !mentions(tokens, parameter, "__ubuf__") ? "a pointer without __ubuf__"
                                                              : nullptr;
}

}  // namespace

void read_vector_code(const Tokens& tokens, Tokens::Index body, const SourceMap& map,
                      VectorLandmarks& landmarks) {
  const Stretch whole = {body, tokens.partner(body)};
  LoopReader(tokens, map, landmarks.in_loops).read(whole);
  for (Tokens::Index i = whole.first; i < whole.end; ++i) {
    if (tokens[i] != "tilecast_scope") continue;
    const Place first = map.place_of(tokens.begin_of(i));
    const Stretch block = statement_at(tokens, i + 4);  // After `{})`.
    for (; i < std::min(block.end, whole.end); ++i)
      landmarks.scopes.emplace(map.place_of(tokens.begin_of(i)), first);
    --i;
  }
}

void read_vector_parameters(const Tokens& tokens, Tokens::Index body, const SourceMap& map,
                            Findings& findings, std::vector<Edit>& edits) {
  const Tokens::Index close = tokens[body - 1] == "const" ? body - 2 : body - 1;
  const Tokens::Index open = tokens[close] == ")" ? tokens.partner(close) : Tokens::kNone;
  if (open == Tokens::kNone || open + 1 == close) return;
  const auto report = [&](Tokens::Index i, const Rule& rule, const std::string& message) {
    findings.insert({map.place_of(tokens.begin_of(i)), &rule, message});
  };
  const std::vector<Stretch> parameters = split_at(tokens, {open + 1, close}, ",");
  if (parameters.size() > kCheapArguments) {
    report(open, rule::kManyArguments,
           "a vector function with more than 16 arguments starts slowly");
  }
  for (const Stretch with_default : parameters) {
    const Stretch parameter = split_at(tokens, with_default, "=").front();
    const Tokens::Index name = parameter.end - 1;
    if (const char* kind = refused_kind(tokens, parameter)) {
      report(name, rule::kVectorArgument, std::string("a vector function cannot take ") + kind);
    } else if (name > parameter.first && is_variable(tokens, name) && tokens[name] != "const" &&
               !tokens[name].starts_with("__") && !mentions(tokens, parameter, ".")) {
      const std::string type = "__typeof__(" + std::string(tokens[name]) + ")";
      edits.push_back(
          {tokens.end_of(body), tokens.end_of(body),
           " ::" + std::string(kParameterProbe) + "<__is_class(" + type + "), " + type + ">();"});
    }
  }
}

}  // namespace tilecast_sim::driver
