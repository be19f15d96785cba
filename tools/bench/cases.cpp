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
#include "core/describe.h"
#include "core/dtype.h"
#include "core/shape.h"

namespace tilecast::bench {
namespace {

using Json = nlohmann::json;

/// The inputs without their data.
std::vector<Input> described_inputs(const Case& c) {
  std::vector<Input> inputs;
  for (const auto& input : c.inputs) {
    if (const auto* spec = std::get_if<OperandSpec>(&input)) {
      inputs.emplace_back(ConstTensorView(nullptr, spec->dtype, spec->shape, spec->strides));
    } else {
      inputs.emplace_back(std::get<Number>(input));
    }
  }
  return inputs;
}

/// A misspelt key would otherwise time something else than was meant, without a word.
void check_keys(const Json& object, const std::vector<std::string>& known) {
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

/// A list in the callee's order, or an object with the inputs' names as keys.
std::vector<std::string> inputs_at(const Json& entry, const Callee& callee) {
  if (!entry.contains("inputs") || !entry["inputs"].is_object()) return texts_at(entry, "inputs");
  std::vector<std::string> inputs = callee.input_names();
  check_keys(entry["inputs"], inputs);
  for (std::string& input : inputs) input = text_at(entry["inputs"], input.c_str());
  return inputs;
}

void set_output_types(Case& c, const std::vector<std::string>& names) {
  if (names.size() != c.outputs.size()) {
    throw ValueError(
        fmt::format("'outputs' must list {}", counted(std::ssize(c.outputs), "dtype")));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const DType dtype = parse_dtype(names[i]);
    if (!can_cast(c.outputs[i].dtype, dtype)) {
      throw ValueError(fmt::format("a result of type {} cannot be stored as {}",
                                   name_of(c.outputs[i].dtype), names[i]));
    }
    c.outputs[i].dtype = dtype;
  }
}

Case parse_case(const Json& entry) {
  const char* const subject = entry.contains("formula") ? "formula" : "op";
  check_keys(entry, {"name", subject, "inputs", "outputs", "alpha", "beta"});
  const Callee callee(text_at(entry, subject), factor_at(entry, "alpha"), factor_at(entry, "beta"));
  Case c = make_case(text_at(entry, "name"), callee, inputs_at(entry, callee));
  if (entry.contains("outputs")) set_output_types(c, texts_at(entry, "outputs"));
  return c;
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

Case make_case(std::string name, const Callee& callee, const std::vector<std::string>& inputs) {
  callee.check_operand_count(inputs.size());
  Case c{std::move(name), callee, {}, {}};
  for (const std::string& input : inputs) {
    if (const auto number = parse_number(input)) {
      c.inputs.emplace_back(*number);
    } else {
      c.inputs.emplace_back(parse_operand_spec(input));
    }
  }
  const Results results = callee.infer(as_operands(described_inputs(c)));
  if (element_count(results.shape) == 0) {
    throw ValueError("the output is empty: there is nothing to time");
  }
  for (int i = 0; i < callee.output_count(); ++i) {
    c.outputs.push_back(dense_spec(results.dtypes[i], results.shape));
  }
  return c;
}

Case spelt_case(const CallOptions& call) {
  return make_case(fmt::format("{} {}", call.op, fmt::join(call.operands, " ")),
                   Callee(call.op, call.alpha, call.beta), call.operands);
}

std::vector<OperandSpec> tensors_of(const Case& c) {
  std::vector<OperandSpec> tensors = c.outputs;
  for (const auto& input : c.inputs) {
    if (const auto* spec = std::get_if<OperandSpec>(&input)) tensors.push_back(*spec);
  }
  return tensors;
}

std::int64_t elements_of(const OperandSpec& tensor) { return element_count(tensor.shape).value(); }

std::int64_t bytes_of(const OperandSpec& tensor) {
  return elements_of(tensor) * size_of(tensor.dtype);
}

std::int64_t bytes_moved(const Case& c) {
  // More than any memory, and low enough that a sum of many tensors cannot overflow.
  constexpr std::int64_t kMostBytes = std::int64_t{1} << 62;
  std::int64_t bytes = 0;
  for (const OperandSpec& tensor : tensors_of(c)) {
    bytes = std::min(bytes + bytes_of(tensor), kMostBytes);
  }
  return bytes;
}

Suite built_in_suite() {
  Suite suite = parse_suite(Json::parse(kBuiltInCases));
  suite.scaling = {make_case("scaling-16m", Callee("add"), {"f32:4000x4000", "f32:4000"}),
                   make_case("scaling-160m", Callee("add"), {"f32:40000x4000", "f32:4000"})};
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
