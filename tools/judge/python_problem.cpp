// A problem from a Python file. One process, problem_server.py, serves all the cases.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "base/files.h"
#include "problem_server.h"
#include "tilecast/error.h"
#include "tools/judge/cases.h"
#include "tools/judge/server.h"
#include "tools/judge/values.h"

namespace tilecast::judge {
namespace {

/// The reference gets the very floats that the kernel gets.
std::string exact_text(const Attribute& value) {
  if (const auto* real = std::get_if<float>(&value)) return fmt::format("{}", double{*real});
  if (const auto* list = std::get_if<FloatList>(&value)) {
    return fmt::format("[{}]", fmt::join(std::vector<double>(list->begin(), list->end()), ","));
  }
  return to_text(value);
}

std::optional<Shape> joined_shape(const std::vector<Array>& tensors) {
  Shape shape;
  for (const Array& tensor : tensors) {
    if (!join_shapes(shape, tensor.shape())) return std::nullopt;
  }
  return shape;
}

class PythonProblem : public Problem {
 public:
  explicit PythonProblem(std::string file) : file_(std::move(file)) {
    if (access(file_.c_str(), R_OK) != 0) throw_errno("cannot read '" + file_ + "'");
    start();
    const std::string description = await_reply();
    try {
      for (const std::string& line : split(description, '\n')) declare(split(line, ' '));
      check_sizes(*this);
      for (const std::string& text : case_texts_) add_case(text);
      if (!formula_text_.empty() || !has_function_) adopt_formula();
    } catch (const ValueError& error) {
      throw ValueError(file_ + ": " + error.what());
    }
  }

  std::vector<Array> reference(const Column& column, const std::vector<Array>& tensors,
                               const std::vector<Attribute>& values) override {
    return ask("", column, tensors, values);
  }

  std::vector<Array> narrow_reference(const Column& column, const std::vector<Array>& tensors,
                                      const std::vector<Attribute>& values) override {
    try {
      return ask("precision narrow\n", column, tensors, values);
    } catch (const ValueError&) {
      return reference(column, tensors, values);  // It is promised float64, and may insist on it.
    }
  }

  Excuse excuse(const Column& column, const std::vector<Array>& tensors,
                const std::vector<Attribute>& values, std::size_t output) const override {
    const std::optional<Shape> shape = joined_shape(tensors);
    if (!formula_ || !shape) return nullptr;
    const Excuse excuse = formula_->excuse(column, tensors, values, output);
    if (!excuse) return nullptr;
    return [excuse, shape](const Array& actual, std::int64_t index, const Tolerance& tolerance) {
      return actual.shape() == shape && excuse(actual, index, tolerance);
    };
  }

 private:
  /// As `--dtypes` would list the columns. An input of the formula that we lack is a number.
  std::string dtypes_for(const std::vector<std::string>& names) const {
    std::vector<std::string> entries;
    for (const Column& column : columns) {
      std::vector<std::string_view> types;
      for (const std::string& name : names) {
        const auto input = std::ranges::find(inputs, name, &InputRule::name);
        types.push_back(input == inputs.end() ? "number"
                                              : name_of(column.at(input - inputs.begin())));
      }
      entries.push_back(fmt::format("{}", fmt::join(types, "+")));
    }
    return fmt::format("{}", fmt::join(entries, ","));
  }

  bool has_interface_of(const Problem& other) const {
    const auto is_same = [](const AttributeRule& a, const AttributeRule& b) {
      return a.name == b.name && a.choices[0].index() == b.choices[0].index();
    };
    return std::ranges::equal(inputs, other.inputs, {}, &InputRule::name, &InputRule::name) &&
           std::ranges::equal(attributes, other.attributes, is_same) && columns == other.columns;
  }

  void adopt_formula() {
    std::string why = "its inputs, outputs or types are not the problem's";
    try {
      const Callee callee(formula_text_);
      if (callee.fused() != nullptr)
        formula_ = formula_problem(callee, dtypes_for(callee.input_names()));
    } catch (const Error& error) {
      why = error.what();
    }
    if (formula_ && has_interface_of(*formula_)) return;
    if (!has_function_) throw ValueError("reference_formula: " + why);
    formula_.reset();
    warnings.push_back(fmt::format("{}: 'reference_formula' is ignored: {}", file_, why));
  }

  std::vector<Array> ask(std::string request, const Column& column,
                         const std::vector<Array>& tensors, const std::vector<Attribute>& values) {
    if (!has_function_) {
      if (!joined_shape(tensors)) throw ValueError(file_ + ": a formula's inputs must broadcast");
      return formula_->reference(column, tensors, values);
    }
    request += store(tensors);
    for (std::size_t i = inputs.size(); i < column.size(); ++i) {
      request += fmt::format("output {}\n", name_of(column[i]));
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      request += fmt::format("attribute {} ={}\n", attributes[i].name, exact_text(values[i]));
    }
    set_content(messages_.get(), request);
    python_->give_turn();
    return load(await_reply(), column);
  }

  void start() {
    const char* chosen = std::getenv("TILECAST_PYTHON");
    const std::string python = chosen != nullptr && *chosen != 0 ? chosen : "python3";
    python_.emplace(
        std::vector<std::string>{"/usr/bin/env", python, "-B", "-c", kProblemServer, file_},
        messages_.get(), tensors_.get());
  }

  std::string await_reply() {
    const Limits limits = {std::chrono::minutes(5), std::uint64_t{16} << 30};
    char turn = 0;
    const auto failure = python_->await(limits, turn);
    const std::string printed = python_->take_output();
    std::fputs(printed.c_str(), stderr);
    if (failure) {
      throw std::runtime_error(fmt::format("{}: Python ($TILECAST_PYTHON, or else python3) {}",
                                           file_, failure->message));
    }
    std::string reply = content_of(messages_.get());
    if (reply.starts_with('!')) throw ValueError(file_ + ": " + reply.substr(1));
    return reply;
  }

  void add_case(const std::string& text) {
    try {
      cases.push_back(parse_case(*this, text));
    } catch (const ValueError& error) {
      throw ValueError(fmt::format("in the case '{}': {}", text, error.what()));
    }
  }

  void declare(const std::vector<std::string>& words) {
    const std::string& kind = words.at(0);
    const std::string rest = fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " "));
    if (kind == "input") {
      inputs.push_back({words.at(1), {words.begin() + 2, words.end()}});
    } else if (kind == "range") {
      inputs.back().range = {std::stod(words.at(1)), std::stod(words.at(2))};
    } else if (kind == "low-size") {
      inputs.back().low_size = words.at(1);
    } else if (kind == "high-size") {
      inputs.back().high_size = words.at(1);
    } else if (kind == "tolerance") {
      tolerances[type_named(words.at(1))] = {std::stod(words.at(2)), std::stod(words.at(3)),
                                             std::stod(words.at(4))};
    } else if (kind == "skip") {
      skipped_values.insert(values_named(words.at(1)));
    } else if (kind == "axis") {
      axis_ranges[words.at(1)] = {std::stoll(words.at(2)), std::stoll(words.at(3))};
    } else if (kind == "case") {
      case_texts_.push_back(rest);
    } else if (kind == "formula") {
      formula_text_ = rest;
    } else if (kind == "formula-only") {
      has_function_ = false;
    } else if (kind == "listed-only") {
      generates_cases = false;
    } else if (kind == "warning") {
      warnings.push_back(file_ + ": " + rest);
    } else if (kind == "column") {
      Column& column = columns.emplace_back();
      for (std::size_t i = 1; i < words.size(); ++i) column.push_back(type_named(words[i]));
    } else {
      declare_attribute(words);
    }
  }

  /// Each choice starts with "=", so that an empty string is a word too.
  void declare_attribute(const std::vector<std::string>& words) {
    const std::map<std::string, Attribute> kinds = {
        {"bool", false},        {"int", std::int64_t{0}}, {"float", 0.0F},
        {"str", std::string()}, {"list", IntegerList()},  {"floats", FloatList()}};
    AttributeRule& rule = attributes.emplace_back();
    rule.name = words.at(1);
    for (std::size_t i = 2; i < words.size(); ++i) {
      rule.choices.push_back(parse_attribute(words[i].substr(1), kinds.at(words[0])));
    }
  }

  std::string store(const std::vector<Array>& tensors) {
    std::string request;
    std::uint64_t offset = 0;
    for (const Array& tensor : tensors) {
      request += fmt::format("input {}", name_of(tensor.type()));
      for (const std::int64_t size : tensor.shape()) request += fmt::format(" {}", size);
      request += '\n';
      std::vector<std::uint64_t> wide(tensor.count());
      for (std::int64_t i = 0; i < tensor.count(); ++i) {
        wide[i] =
            is_float(tensor.type()) ? std::bit_cast<std::uint64_t>(tensor.real(i)) : tensor.bits(i);
      }
      write_at(tensors_.get(), offset, wide.data(), 8 * wide.size());
      offset += 8 * wide.size();
    }
    return request;
  }

  std::vector<Array> load(const std::string& reply, const Column& column) {
    std::vector<Array> outputs;
    std::uint64_t offset = 0;
    for (const std::string& line : split(reply, '\n')) {
      const std::vector<std::string> words = split(line, ' ');
      Shape shape;
      for (std::size_t i = 1; i < words.size(); ++i) shape.push_back(std::stoll(words[i]));
      Array& output = outputs.emplace_back(column.at(inputs.size() + outputs.size()), shape);
      std::vector<std::uint64_t> wide(output.count());
      read_at(tensors_.get(), offset, wide.data(), 8 * wide.size());
      offset += 8 * wide.size();
      for (std::int64_t i = 0; i < output.count(); ++i) {
        if (is_float(output.type())) {
          output.set(i, std::bit_cast<double>(wide[i]));
        } else {
          output.set(i, wide[i]);
        }
      }
    }
    return outputs;
  }

  std::string file_;
  std::vector<std::string> case_texts_;
  std::string formula_text_;
  std::unique_ptr<Problem> formula_;  ///< Beside a function, it only gives excuses.
  bool has_function_ = true;
  Descriptor messages_ = memory_file();
  Descriptor tensors_ = memory_file();
  std::optional<Server> python_;
};

}  // namespace

std::unique_ptr<Problem> python_problem(const std::string& file) {
  return std::make_unique<PythonProblem>(file);
}

}  // namespace tilecast::judge
