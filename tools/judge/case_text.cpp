#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "tilecast/error.h"
#include "tools/judge/cases.h"
#include "tools/judge/values.h"

namespace tilecast::judge {
namespace {

constexpr std::size_t kMostAxes = 64;

template <class T>
T parse_whole_text(const std::string& text) {
  T value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) {
    throw ValueError(fmt::format("'{}' is not {} in range", text,
                                 std::is_integral_v<T> ? "a whole number" : "a number"));
  }
  return value;
}

std::int64_t parse_count(const std::string& text, std::int64_t most) {
  const auto count = parse_whole_text<std::int64_t>(text);
  if (count < 1 || count > most)
    throw ValueError(fmt::format("{} is not from 1 to {}", text, most));
  return count;
}

template <class Item>
std::vector<Item> parse_list(const std::string& text) {
  if (!text.starts_with('[') || !text.ends_with(']')) {
    throw ValueError("'" + text + "' is not a list like [0,1]");
  }
  std::vector<Item> list;
  for (const std::string& item : split(text.substr(1, text.size() - 2), ',')) {
    list.push_back(parse_whole_text<Item>(item));
  }
  return list;
}

/// Cases and messages are words between spaces.
std::string parse_word(const std::string& text) {
  if (!std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; })) {
    throw ValueError("'" + text + "' is not a word of printable ASCII characters");
  }
  return text;
}

/// A formula may call a number `cores` or `values`. The first such word is then the attribute.
void parse_setting(const Problem& problem, const std::string& name, const std::string& value,
                   bool is_first, Recipe& recipe) {
  const auto rule = std::ranges::find(problem.attributes, name, &AttributeRule::name);
  const bool is_ours = name == "cores" || name == "values";
  if (rule != problem.attributes.end() && (is_first || !is_ours)) {
    recipe.attributes[rule - problem.attributes.begin()] = parse_attribute(value, rule->choices[0]);
  } else if (name == "cores") {
    recipe.cores = static_cast<int>(parse_count(value, kMostCores));
  } else if (name == "values") {
    recipe.values = values_named(value);
  } else {
    throw ValueError("there is no attribute '" + name + "'");
  }
}

/// Python prints a list as [0, 1], which is still one word.
std::vector<std::string> words_of_case(const std::string& text) {
  std::string joined;
  bool is_in_list = false;
  for (const char c : text) {
    if (c == '[' || c == ']') is_in_list = c == '[';
    if (c != ' ' || !is_in_list || !joined.ends_with(',')) joined += c;
  }
  return split(joined, ' ');
}

void parse_input(const std::string& word, Recipe& recipe) {
  const std::size_t colon = word.find(':');
  if (colon == std::string::npos) throw ValueError("'" + word + "' is not an input like f32:3x5");
  recipe.column.push_back(type_named(word.substr(0, colon)));
  Shape& shape = recipe.shapes.emplace_back();
  for (const std::string& size : split(word.substr(colon + 1), 'x')) {
    shape.push_back(parse_count(size, kMostElements));
  }
  if (shape.size() > kMostAxes) {
    throw ValueError(fmt::format("an input has more than {} axes", kMostAxes));
  }
  if (count_of(shape) > kMostElements) {
    throw ValueError(fmt::format("'{}' has more than {} elements", word, kMostElements));
  }
}

}  // namespace

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string to_text(const Attribute& attribute) {
  const auto text = []<class T>(const T& value) {
    if constexpr (std::is_same_v<T, IntegerList> || std::is_same_v<T, FloatList>) {
      return fmt::format("[{}]", fmt::join(value, ","));
    } else {
      return fmt::format("{}", value);
    }
  };
  return std::visit(text, attribute);
}

Attribute parse_attribute(const std::string& text, const Attribute& like) {
  if (std::holds_alternative<float>(like)) return parse_whole_text<float>(text);
  if (std::holds_alternative<std::int64_t>(like)) return parse_whole_text<std::int64_t>(text);
  if (std::holds_alternative<IntegerList>(like)) return parse_list<std::int64_t>(text);
  if (std::holds_alternative<FloatList>(like)) return parse_list<float>(text);
  if (std::holds_alternative<std::string>(like)) return parse_word(text);
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  throw ValueError("'" + text + "' is not true or false");
}

std::string to_text(const Problem& problem, const Recipe& recipe) {
  std::string text;
  for (std::size_t i = 0; i < recipe.shapes.size(); ++i) {
    text += fmt::format("{}{}:", i > 0 ? " " : "", name_of(recipe.column[i]));
    for (const std::int64_t size : recipe.shapes[i]) {
      text += fmt::format("{}{}", text.back() == ':' ? "" : "x", size);
    }
  }
  for (std::size_t i = 0; i < recipe.attributes.size(); ++i) {
    text += fmt::format(" {}={}", problem.attributes[i].name, to_text(recipe.attributes[i]));
  }
  if (recipe.cores > 0) text += fmt::format(" cores={}", recipe.cores);
  if (recipe.values != Values::plain) {
    text += fmt::format(" values={}", name_of(recipe.values));
  }
  return text;
}

std::string dtypes_of_case(const std::vector<std::string>& inputs, const std::string& text) {
  Recipe tensors;
  std::set<std::string> named;
  for (const std::string& word : split(text, ' ')) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      parse_input(word, tensors);
    } else {
      named.insert(word.substr(0, equals));
    }
  }
  if (tensors.column.size() == inputs.size()) named.clear();
  const std::size_t numbers =
      std::ranges::count_if(inputs, [&](const std::string& name) { return named.contains(name); });
  if (tensors.column.size() + numbers != inputs.size()) {
    throw ValueError(fmt::format(
        "the case must give each input ({}) as a tensor like f32:3x5, or as NAME=NUMBER",
        fmt::join(inputs, " ")));
  }
  std::vector<std::string_view> types;
  types.reserve(inputs.size());
  auto type = tensors.column.begin();
  for (const std::string& name : inputs) {
    types.push_back(named.contains(name) ? "number" : name_of(*type++));
  }
  return fmt::format("{}", fmt::join(types, "+"));
}

Recipe parse_case(const Problem& problem, const std::string& text) {
  Recipe recipe;
  for (const AttributeRule& rule : problem.attributes) recipe.attributes.push_back(rule.choices[0]);
  std::set<std::string> named;
  for (const std::string& word : words_of_case(text)) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      parse_input(word, recipe);
    } else {
      const std::string name = word.substr(0, equals);
      parse_setting(problem, name, word.substr(equals + 1), named.insert(name).second, recipe);
    }
  }
  if (recipe.shapes.size() != problem.inputs.size()) {
    throw ValueError(fmt::format("the problem has {} inputs, but the case has {}",
                                 problem.inputs.size(), recipe.shapes.size()));
  }
  const auto column = std::ranges::find_if(problem.columns, [&](const Column& known) {
    return std::equal(recipe.column.begin(), recipe.column.end(), known.begin());
  });
  if (column == problem.columns.end()) throw ValueError("the problem lacks the case's dtypes");
  if (const std::string why = misfit(problem, recipe); !why.empty()) {
    throw ValueError("the case's shapes do not fit the problem: " + why);
  }
  recipe.column = *column;
  return recipe;
}

}  // namespace tilecast::judge
