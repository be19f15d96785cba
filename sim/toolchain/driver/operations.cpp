// Makes a device function tell the timing model how much scalar arithmetic it does.
//
// The count comes from the source, and not from the host's machine code, so that a modelled time
// does not depend on the host, its compiler or the level of optimisation. Only calls are inserted,
// and no braces, so a statement that is misread gets a wrong count but keeps its meaning.
#include "sim/toolchain/driver/edits.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace tilecast_sim::driver {
namespace {

class OperationCounter {
 public:
  using Index = Tokens::Index;

  OperationCounter(const Tokens& tokens, Index end, std::vector<Edit>& edits)
      : tokens_(tokens), end_(end), edits_(edits) {}

  /// Counts each run of statements where it begins. `extra` goes with the first. Gives the token
  /// after the block.
  Index block(Index open, int extra) {
    Index at = open + 1;
    Index before_run = open;
    int operations = extra;
    while (at < end_ && tokens_[at] != "}") {
      const Index first = at;
      const bool is_label = tokens_[at] == "case" || tokens_[at + 1] == ":";
      at = is_label ? find(":", at) + 1 : statement(at, operations);
      if (!is_label && !is_one_of(first, {"if", "for", "while", "do", "switch"})) continue;
      insert(before_run, std::exchange(operations, 0), ";");
      before_run = at - 1;
    }
    insert(before_run, operations, ";");
    return at + 1;
  }

 private:
  static constexpr int kBranch = 1;
  static constexpr int kMostDepth = 200;

  bool is_one_of(Index i, std::initializer_list<std::string_view> words) const {
    return std::ranges::find(words, tokens_[i]) != words.end();
  }

  Index after_brackets(Index open) const {
    const Index close = tokens_.opens(open) ? tokens_.partner(open) : open;
    return close == Tokens::kNone ? end_ : close + 1;
  }

  /// Outside brackets. Stops at the end of the brackets that `at` is in.
  Index find(std::string_view token, Index at) const {
    while (at < end_ && tokens_[at] != token && !tokens_.closes(at)) at = after_brackets(at);
    return at;
  }

  /// `<` and `>` may be brackets, so a comparison is counted only through its branch.
  bool is_operation(Index i) const {
    const bool follows_value = (tokens_.is_word(i - 1) && tokens_[i - 1] != "auto") ||
                               is_one_of(i - 1, {")", "]"}) ||
                               tokens_[i - 1].find_first_of("0123456789") == 0;
    if (is_one_of(i, {"+", "-"}) && tokens_[i + 1] == tokens_[i])
      return tokens_[i - 1] != tokens_[i];
    if (is_one_of(i, {"<", ">"}))
      return tokens_[i + 1] == tokens_[i] && (tokens_[i] == "<" || is_shifted_by(i + 2));
    // As in the cast `(half*)`.
    if (is_one_of(i, {"*", "&"}) && is_one_of(i + 1, {")", ">", ","})) return false;
    return follows_value && is_one_of(i, {"+", "-", "*", "/", "%", "&", "|", "^", "?", "["});
  }

  bool is_shifted_by(Index i) const { return !is_one_of(i, {"(", ")", "::", "{", ">", ",", ";"}); }

  int operations_in(Index first, Index end) const {
    int operations = 0;
    for (Index i = first; i < end; ++i) operations += static_cast<int>(is_operation(i));
    return operations;
  }

  void insert(Index after, int operations, std::string_view separator) {
    if (operations == 0 || after >= end_) return;
    const std::size_t at = tokens_.end_of(after);
    // An empty statement keeps compilers from warning that the call looks like part of a branch.
    std::string text = separator == ";" && tokens_[after] == ";" ? ";" : "";
    text += " ::tilecast_sim::count_work(" + std::to_string(operations) + ")";
    edits_.push_back({at, at, text.append(separator)});
  }

  /// Adds to `operations` what the statement cannot count for itself. Gives the token after it.
  Index statement(Index at, int& operations) {
    if (depth_ == kMostDepth) return end_;
    ++depth_;
    const Index next = dispatch(at, operations);
    --depth_;
    return std::max(next, at + 1);
  }

  Index dispatch(Index at, int& operations) {
    while (tokens_[at] == "[" && tokens_[at + 1] == "[") at = after_brackets(at);
    if (tokens_[at] == "{") return block(at, 0);
    if (tokens_[at] == "if") return choice(at, operations);
    if (is_one_of(at, {"for", "while"})) return loop(at, operations);
    if (tokens_[at] == "do") return do_loop(at, operations);
    if (tokens_[at] == "switch") {
      const Index body = after_brackets(at + 1);
      operations += kBranch + operations_in(at + 1, body);
      return statement(body, operations);
    }
    const Index last = find(";", at);
    if (!is_one_of(at, {"constexpr", "static", "static_assert", "using", "typedef"}))
      operations += operations_in(at, last);
    return tokens_[last] == ";" ? last + 1 : last;
  }

  /// A branch without braces counts as if it were always taken.
  Index choice(Index at, int& operations) {
    for (;; ++at) {
      const bool is_constant = tokens_[at + 1] == "constexpr";
      const Index body = after_brackets(at + (is_constant ? 2 : 1));
      if (!is_constant) operations += kBranch + operations_in(at + 1, body);
      at = statement(body, operations);
      if (tokens_[at] != "else") return at;
      if (tokens_[at + 1] != "if") return statement(at + 1, operations);
    }
  }

  Index loop(Index at, int& operations) {
    const Index body = after_brackets(at + 1);
    const Index condition = find(";", at + 2);
    const bool has_step = tokens_[condition] == ";";
    if (has_step) operations += operations_in(at + 2, condition);
    int each = kBranch + operations_in(has_step ? condition : at + 2, body);
    if (has_step && is_unrolled(condition)) each = 0;
    if (tokens_[body] == "{") return block(body, each);
    const Index next = statement(body, each);
    const Index step = has_step ? find(";", condition + 1) : end_;
    if (tokens_[step] == ";") {
      insert(step, each, tokens_[step + 1] == ")" ? "" : ",");
    } else if (tokens_[at] == "while" && !may_declare(at + 2, body)) {
      insert(at + 1, each, ",");
    } else {
      operations += each;
    }
    return next;
  }

  /// Compilers unroll a loop between two small literals, which leaves no counter and no branch.
  bool is_unrolled(Index first_semicolon) const {
    const auto is_small = [&](Index i) {
      constexpr int kMostTurns = 16;
      const std::string_view text = tokens_[i];
      int value = kMostTurns + 1;
      std::from_chars(text.data(), text.data() + text.size(), value);
      return value <= kMostTurns && !text.starts_with("0x");
    };
    return tokens_[first_semicolon - 2] == "=" && is_small(first_semicolon - 1) &&
           is_small(first_semicolon + 3) && tokens_[first_semicolon + 4] == ";";
  }

  bool may_declare(Index first, Index end) const {
    for (Index i = first; i < end; ++i) {
      const bool compares = is_one_of(i - 1, {"=", "!"}) || tokens_[i + 1] == "=";
      if (tokens_[i] == "{" || (tokens_[i] == "=" && !compares)) return true;
    }
    return false;
  }

  Index do_loop(Index at, int& operations) {
    const Index keyword = statement(at + 1, operations);
    if (tokens_[keyword] != "while") return keyword;
    const Index last = after_brackets(keyword + 1);
    // `do ... while (0)` only makes a macro into one statement.
    if (!is_one_of(keyword + 2, {"0", "false"}))
      insert(keyword + 1, kBranch + operations_in(keyword + 2, last), ",");
    return last + 1;
  }

  const Tokens& tokens_;
  Index end_;
  std::vector<Edit>& edits_;
  int depth_ = 0;
};

/// In a text that has not been preprocessed, the arms of an `#if` may each open the same block.
bool has_alternatives(std::string_view text) {
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    const std::size_t word = std::min(text.find_first_not_of(" \t", at + 1), text.size());
    if (text.substr(word).starts_with("el")) return true;
  }
  return false;
}

}  // namespace

void count_operations(const Tokens& tokens, Tokens::Index body, std::vector<Edit>& edits) {
  const Tokens::Index end = tokens.partner(body);
  if (end == Tokens::kNone) return;
  const std::size_t begin = tokens.begin_of(body);
  if (has_alternatives(tokens.text().substr(begin, tokens.end_of(end) - begin))) return;
  for (Tokens::Index i = body; i < end; ++i) {
    if (tokens.is_in_macro(i)) return;
  }
  OperationCounter(tokens, end, edits).block(body, 0);
}

}  // namespace tilecast_sim::driver
