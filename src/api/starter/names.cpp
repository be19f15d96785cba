#include "api/starter/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/export/banned_words.h"

namespace tilecast::starter {
namespace {

constexpr std::size_t kLongestName = 32;

constexpr std::string_view kTaken =
    // C++, with the macros of its library and of Ascend C.
    " alignas alignof and and_eq auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float"
    " for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator"
    " or or_eq private protected public register reinterpret_cast requires restrict return short"
    " signed sizeof static static_assert static_cast struct switch template this thread_local throw"
    " true try typedef typeid typename typeof union unsigned using virtual void volatile while xor"
    " xor_eq assert errno linux unix stdin stdout stderr math_errhandling half block_idx block_num"
    " std ge gert"
    // Python.
    " as async await def del elif except finally from global import in is lambda nonlocal pass"
    " raise with yield np math"
    // What we write, and the vendor's tools.
    " count start total pipe work tiling shape cores values stream workspace executor context data"
    " sigmoid erf saturate to_bf16 take_words join_words ";

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// As "out", "out1" and "tmp0" are.
bool is_numbered(std::string_view name, std::string_view stem) {
  return name.starts_with(stem) && std::ranges::all_of(name.substr(stem.size()), is_digit);
}

bool is_safe(const std::string& name) {
  const auto is_allowed = [](char c) { return is_lower(c) || is_digit(c) || c == '_'; };
  return !name.empty() && name.size() <= kLongestName && is_lower(name[0]) &&
         std::ranges::all_of(name, is_allowed) && name.find("__") == std::string::npos &&
         !name.ends_with("_t") && !is_numbered(name, "out") && !is_numbered(name, "tmp") &&
         kTaken.find(" " + name + " ") == std::string_view::npos &&
         std::ranges::count(kBannedWords, name) == 0;
}

}  // namespace

std::vector<std::string> safe_names(const std::vector<std::string>& names) {
  std::vector<std::string> safe = names;
  for (std::string& name : safe) {
    if (is_safe(name)) continue;
    const std::string stem = plain_words(name).substr(0, kLongestName / 2);
    std::string other = stem;
    for (int i = 1; !is_safe(other) || std::ranges::count(safe, other) != 0; ++i) {
      other = fmt::format("{}{}{}", stem, stem.ends_with('_') ? "" : "_", i);
    }
    name = other;
  }
  return safe;
}

std::string plain_words(std::string_view text) {
  std::string words;
  for (const char c : text.substr(0, kLongestName)) {
    if (is_lower(to_lower(c))) {
      words += to_lower(c);
    } else if (!words.empty() && !words.ends_with('_')) {
      words += '_';
    }
  }
  if (words.ends_with('_')) words.pop_back();
  return words.empty() ? "my" : words;
}

}  // namespace tilecast::starter
