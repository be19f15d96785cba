#include "tools/bench/cases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "built_in_cases.h"
#include "core/dtype.h"
#include "core/shape.h"

namespace tilecast::bench {
namespace {

using Json = nlohmann::json;

Result result_of(const Case& c) {
  std::vector<ConstTensorView> views;
  views.reserve(c.inputs.size());
  for (const OperandSpec& input : c.inputs) {
    views.emplace_back(nullptr, input.dtype, input.shape, input.strides);
  }
  const std::vector<Operand> operands(views.begin(), views.end());
  return infer(c.op->signature, {operands, c.factors});
}

/// A misspelt key would otherwise time something else than was meant, without a word.
void check_keys(const Json& object, std::initializer_list<std::string_view> known) {
  const std::string names = fmt::format("{}", fmt::join(known, ", "));
  if (!object.is_object()) throw ValueError("expected an object with keys among " + names);
  for (const auto& item : object.items()) {
    if (std::find(known.begin(), known.end(), item.key()) == known.end()) {
      throw ValueError(fmt::format("unknown key '{}'; the keys are {}", item.key(), names));
    }
  }
}

std::string text_at(const Json& entry, const char* key) {
  if (!entry.contains(key) || !entry[key].is_string()) {
    throw ValueError(fmt::format("'{}' must be a string", key));
  }
  return entry[key];
}

std::vector<std::string> texts_at(const Json& entry, const char* key) {
  const auto is_text = [](const Json& item) { return item.is_string(); };
  if (!entry.contains(key) || !entry[key].is_array() ||
      !std::all_of(entry[key].begin(), entry[key].end(), is_text)) {
    throw ValueError(fmt::format("'{}' must be a list of strings", key));
  }
  return entry[key].get<std::vector<std::string>>();
}

std::optional<std::string> factor_at(const Json& entry, const char* key) {
  if (!entry.contains(key)) return std::nullopt;
  if (!entry[key].is_number() && !entry[key].is_boolean()) {
    throw ValueError(fmt::format("'{}' must be a number", key));
  }
  return entry[key].dump();
}

Case parse_case(const Json& entry) {
  check_keys(entry, {"name", "op", "inputs", "alpha", "beta"});
  return make_case(text_at(entry, "name"), text_at(entry, "op"), texts_at(entry, "inputs"),
                   factor_at(entry, "alpha"), factor_at(entry, "beta"));
}

std::vector<Case> parse_section(const Json& document, const char* section) {
  std::vector<Case> cases;
  if (!document.contains(section)) return cases;
  if (!document[section].is_array()) {
    throw ValueError(fmt::format("'{}' must be a list of cases", section));
  }
  for (const Json& entry : document[section]) {
    try {
      cases.push_back(parse_case(entry));
    } catch (const Error& error) {
      throw ValueError(fmt::format("{} case {}: {}", section, cases.size() + 1, error.what()));
    }
  }
  return cases;
}

Suite parse_suite(const Json& document) {
  check_keys(document, {"about", "large", "small"});
  return {parse_section(document, "large"), parse_section(document, "small"), {}};
}

Json read_json(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw ValueError(std::strerror(errno));
  try {
    return Json::parse(file.get());
  } catch (const Json::exception& error) {
    if (std::ferror(file.get()) != 0) throw ValueError("cannot be read as a file");
    const std::string_view message = error.what();  // It begins with the library's "[error id] ".
    throw ValueError(fmt::format("not JSON: {}", message.substr(message.find(' ') + 1)));
  }
}

}  // namespace

Case make_case(std::string name, std::string_view op, const std::vector<std::string>& inputs,
               const std::optional<std::string>& alpha, const std::optional<std::string>& beta) {
  Case c{std::move(name), &operator_named(op), {}, {}, {}};
  check_operand_count(*c.op, inputs.size());
  for (const std::string& input : inputs) c.inputs.push_back(parse_operand_spec(input));
  c.factors = parse_factors(*c.op, alpha, beta);
  const Result result = result_of(c);
  c.output = dense_spec(result.dtype, result.shape);
  if (elements_of(c.output) == 0) throw ValueError("the output is empty: there is nothing to time");
  return c;
}

std::int64_t elements_of(const OperandSpec& tensor) { return element_count(tensor.shape).value(); }

std::int64_t bytes_of(const OperandSpec& tensor) {
  return elements_of(tensor) * size_of(tensor.dtype);
}

std::int64_t bytes_moved(const Case& c) {
  std::int64_t bytes = bytes_of(c.output);
  for (const OperandSpec& input : c.inputs) bytes += bytes_of(input);
  return bytes;
}

Suite built_in_suite() {
  Suite suite = parse_suite(Json::parse(kBuiltInCases));
  suite.scaling = {make_case("scaling-16m", "add", {"f32:4000x4000", "f32:4000"}),
                   make_case("scaling-160m", "add", {"f32:40000x4000", "f32:4000"})};
  return suite;
}

Suite read_suite(const std::string& path) {
  try {
    return parse_suite(read_json(path));
  } catch (const Error& error) {
    throw ValueError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace tilecast::bench
