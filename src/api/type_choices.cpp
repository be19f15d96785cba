#include "api/type_choices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/describe.h"
#include "formula/suggestions.h"

namespace tilecast {
namespace {

constexpr std::string_view kNumber = "number";

formula::InputType parse_type(std::string_view word) {
  if (word == kNumber) return {DType::f64, true};
  if (const auto dtype = dtype_named(word)) return {*dtype, false};
  std::string names;
  for (const DTypeInfo& info : kDTypes) names.append(info.name).append(" ");
  throw ValueError(fmt::format("--dtypes: unknown type {}; the types are {}and {}",
                               formula::quoted(word), names, kNumber));
}

/// Empty parts stay, so that they are refused.
std::vector<std::string> parts_between(char separator, std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

}  // namespace

std::vector<std::string> split_entries(const std::string& list) {
  return list.empty() ? std::vector<std::string>() : parts_between(',', list);
}

TypeChoice parse_type_choice(const std::vector<std::string>& inputs, std::string_view entry) {
  TypeChoice choice;
  for (const std::string& word : parts_between('+', entry)) choice.push_back(parse_type(word));
  if (choice.size() == 1) choice = TypeChoice(inputs.size(), choice.front());
  if (choice.size() != inputs.size()) {
    throw ValueError(fmt::format("--dtypes: {} has {} types, for {} ({})", entry, choice.size(),
                                 counted(std::ssize(inputs), "input"), fmt::join(inputs, ", ")));
  }
  if (std::ranges::all_of(choice, &formula::InputType::is_number)) {
    throw ValueError("a kernel needs at least one input that is a tensor");
  }
  return choice;
}

std::vector<TypeChoice> parse_type_choices(const Fused& formula,
                                           const std::vector<std::string>& entries) {
  if (entries.empty()) return parse_type_choices(formula, {"f32", "f16"});
  constexpr auto kIsNumber = &formula::InputType::is_number;
  std::vector<TypeChoice> choices;
  std::vector<std::string> texts;
  for (const std::string& entry : entries) {
    TypeChoice choice = parse_type_choice(formula.graph().inputs, entry);
    if (!choices.empty() && !std::ranges::equal(choice, choices[0], {}, kIsNumber, kIsNumber)) {
      throw ValueError(fmt::format("--dtypes: {} and {} must have `number` for the same inputs",
                                   entries.front(), entry));
    }
    if (std::ranges::count(texts, to_text(choice)) != 0) continue;
    texts.push_back(to_text(choice));
    choices.push_back(std::move(choice));
  }
  return choices;
}

std::string to_text(const TypeChoice& choice) {
  std::vector<std::string_view> words;
  for (const formula::InputType& type : choice) {
    words.push_back(type.is_number ? kNumber : name_of(type.dtype));
  }
  if (std::ranges::count(words, words.front()) == std::ssize(words)) words.resize(1);
  return fmt::format("{}", fmt::join(words, "+"));
}

}  // namespace tilecast
