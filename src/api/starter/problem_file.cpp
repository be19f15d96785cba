#include "api/starter/problem_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "api/starter/kernel_code.h"
#include "formula/primitive_table.h"
#include "formula/ranges.h"
#include "formula/scalar.h"

namespace tilecast::starter {
namespace {

using formula::Binding;
using formula::is_float;
using formula::kNoStep;
using formula::Primitive;
using formula::Step;

/// Functions that NumPy lacks. The file has those that its reference calls.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kHelpers = {{
    {"sigmoid", "(x):\n    return 1 / (1 + np.exp(-x))\n"},
    {"erf", "(x):\n    return np.vectorize(math.erf, otypes=[np.float32])(x)\n"},
    {"saturate", R"((x, dtype):
    limits = np.iinfo(dtype)
    return np.clip(np.nan_to_num(np.float64(x)), limits.min, limits.max).astype(dtype)
)"},
    {"to_bf16", R"((x):
    bits = np.float32(x).view(np.uint32)
    nearest = np.uint32((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)
    return np.where(np.isnan(x), x, nearest)
)"},
}};

/// In the order of DType. A 16-bit float is held as float32.
constexpr std::array kNumpyTypes = {"float32", "float32", "float32", "float64", "int8",
                                    "uint8",   "int16",   "int32",   "int64",   "bool_"};

std::string numpy_type(DType dtype) { return fmt::format("np.{}", kNumpyTypes[index_of(dtype)]); }

std::string function_name(const formula::PrimitiveInfo& info) {
  const std::string name(info.name);
  if (std::ranges::count(kHelpers, name, [](const auto& it) { return it.first; }) != 0) return name;
  const bool is_inverse = info.primitive >= Primitive::asin && info.primitive <= Primitive::atan2;
  return is_inverse ? "np.arc" + name.substr(1) : "np." + name;
}

struct Expression {
  std::string text;
  Binding binding = Binding::atom;
  std::set<int> inputs = {};  ///< The tensors that it depends on.

  /// As an operand that must bind tighter than `outer`, or as tightly.
  std::string within(Binding outer, bool may_equal = false) const {
    return binding > outer || (may_equal && binding == outer) ? text : "(" + text + ")";
  }
};

Expression constant(const Step& step) {
  std::string text;
  if (step.type == DType::boolean) {
    text = formula::integer_in(step.value, step.type) != 0 ? "True" : "False";
  } else if (!is_float(step.type)) {
    text = std::to_string(formula::integer_in(step.value, step.type));
  } else if (const auto value = static_cast<float>(formula::real_in(step.value, step.type));
             std::isfinite(value)) {
    text = fmt::format("{}", value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
  } else {
    text = std::isnan(value) ? "np.nan" : value < 0 ? "-np.inf" : "np.inf";
  }
  return {text, text[0] == '-' ? Binding::prefix : Binding::atom};
}

Expression cast(const Expression& a, DType from, DType to) {
  if (to == DType::boolean) return {a.within(Binding::comparison) + " != 0", Binding::comparison};
  if (to == DType::f16) return {fmt::format("np.float32(np.float16({}))", a.text)};
  if (to == DType::bf16) return {fmt::format("to_bf16({})", a.text)};
  if (!is_float(from)) return {fmt::format("{}({})", numpy_type(to), a.text)};
  return is_float(to) ? a : Expression{fmt::format("saturate({}, {})", a.text, numpy_type(to))};
}

Expression operation(const Step& step, const std::vector<Expression>& earlier) {
  const formula::PrimitiveInfo& info = info_of(step.primitive);
  const Expression& a = earlier[step.operands[0]];
  if (step.primitive == Primitive::rsqrt) return {"1 / np.sqrt(" + a.text + ")", Binding::product};
  if (info.binding == Binding::prefix) {
    return {fmt::format("{}{}", info.spelling, a.within(info.binding)), info.binding};
  }
  if (info.binding != Binding::atom) {
    const bool groups_left = info.binding != Binding::power && info.binding != Binding::comparison;
    return {fmt::format("{} {} {}", a.within(info.binding, groups_left), info.spelling,
                        earlier[step.operands[1]].within(info.binding)),
            info.binding};
  }
  std::vector<std::string> arguments;
  arguments.reserve(info.arity);
  for (int i = 0; i < info.arity; ++i) arguments.push_back(earlier[step.operands[i]].text);
  return {fmt::format("{}({})", function_name(info), fmt::join(arguments, ", "))};
}

/// The statements of `reference` for one routine.
class Reference {
 public:
  Reference(const Starter& starter, const Starter::Routine& routine)
      : starter_(starter), steps_(routine.program.steps), uses_(steps_.size()) {
    for (const Step& step : steps_) {
      for (const int operand : step.operands) {
        if (operand != kNoStep) ++uses_[operand];
      }
    }
    for (const int output : routine.program.outputs) ++uses_[output];
    prepare_arguments(routine.types);
    for (const Step& step : steps_) add(step);
    std::vector<std::string> results;
    for (const int output : routine.program.outputs) results.push_back(full(values_[output]));
    lines_.push_back(fmt::format("return {}", fmt::join(results, ", ")));
  }

  const std::vector<std::string>& lines() const { return lines_; }

 private:
  /// A named operator is judged in 64 bits. A formula's steps have their own types.
  void prepare_arguments(const Types& types) {
    for (std::size_t i = 0; i < starter_.inputs() && !starter_.is_named; ++i) {
      if (types[i] == DType::boolean) continue;
      lines_.push_back(fmt::format("{0} = {1}({0})", starter_.tensors[i], numpy_type(types[i])));
    }
    for (const std::string& name : starter_.attributes) {
      const std::string& last = starter_.tensors[starter_.inputs() - 1];
      lines_.push_back(fmt::format("{0} = {1}({0})", name,
                                   starter_.is_named ? last + ".dtype.type" : "np.float32"));
    }
    for (const auto& [attribute, input] : starter_.omissions) {
      lines_.push_back(fmt::format("{0} = np.zeros_like({0}) if {1} == 0 else {0}",
                                   starter_.tensors[input], attribute));
    }
  }

  Expression expression(const Step& step) const {
    if (step.primitive == Primitive::constant) return constant(step);
    if (step.primitive == Primitive::uniform) return {starter_.attributes[step.index]};
    if (step.primitive == Primitive::input) {
      const bool is_column = starter_.roles[step.index] == Role::column;
      return {starter_.tensors[step.index] + (is_column ? "[:, None]" : ""),
              Binding::atom,
              {step.index}};
    }
    const int first = step.operands[0];
    if (step.primitive != Primitive::cast) return operation(step, values_);
    return cast(values_[first], steps_[first].type, step.type);
  }

  void add(const Step& step) {
    constexpr std::size_t kLongest = 60;
    Expression value = expression(step);
    for (const int operand : step.operands) {
      if (operand == kNoStep) continue;
      value.inputs.insert(values_[operand].inputs.begin(), values_[operand].inputs.end());
    }
    const bool is_shared = uses_[values_.size()] > 1 && step.operands[0] != kNoStep;
    if (is_shared || value.text.size() > kLongest) {
      const std::string name = fmt::format("tmp{}", names_++);
      lines_.push_back(name + " = " + value.text);
      value = {name, Binding::atom, value.inputs};
    }
    values_.push_back(value);
  }

  /// Every output has the shape of all inputs together.
  std::string full(const Expression& value) const {
    if (value.inputs.size() == starter_.inputs()) return value.text;
    return fmt::format("np.broadcast_arrays({}, {})[0]", value.text,
                       fmt::join(std::span(starter_.tensors).first(starter_.inputs()), ", "));
  }

  const Starter& starter_;
  const std::vector<Step>& steps_;
  std::vector<int> uses_;
  std::vector<Expression> values_;
  std::vector<std::string> lines_;
  int names_ = 0;
};

/// As NumPy's `dtype.kind` has them, once the judge has widened the inputs.
std::string kinds_of(std::span<const DType> types) {
  std::string kinds;
  for (const DType dtype : types)
    kinds += dtype == DType::boolean ? 'b' : is_float(dtype) ? 'f' : 'i';
  return kinds;
}

/// `reference` can tell only the kinds of its inputs. If that is not enough, the result is empty.
std::string reference_body(const Starter& starter) {
  std::map<std::string, std::vector<std::string>> by_kinds;
  for (const Starter::Routine& routine : starter.routines) {
    const std::vector<std::string> lines = Reference(starter, routine).lines();
    const std::string kinds = kinds_of(std::span(routine.types).first(starter.inputs()));
    if (by_kinds.emplace(kinds, lines).first->second != lines) return "";
  }
  const std::vector<std::string>& usual = by_kinds.begin()->second;
  std::vector<std::string> kinds;
  for (std::size_t i = 0; i < starter.inputs(); ++i)
    kinds.push_back(starter.tensors[i] + ".dtype.kind");
  std::string text;
  for (const auto& [its_kinds, lines] : by_kinds) {
    if (lines == usual) continue;
    text += fmt::format("    if {} == \"{}\":\n        {}\n", fmt::join(kinds, " + "), its_kinds,
                        fmt::join(lines, "\n        "));
  }
  return text + fmt::format("    {}\n", fmt::join(usual, "\n    "));
}

std::string inputs_text(const Starter& starter) {
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < starter.inputs(); ++i) {
    const Role role = starter.roles[i];
    const char* axes = role == Role::column ? "m" : role == Role::row ? "n" : "*";
    entries.push_back(fmt::format(R"("{}": "{}")", starter.tensors[i], axes));
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

std::string dtypes_text(const Starter& starter) {
  std::vector<std::string> entries;
  for (const auto& [types, routine] : starter.columns) {
    std::vector<std::string> names;
    for (const DType dtype : types) names.push_back(fmt::format(R"("{}")", name_of(dtype)));
    const bool is_short = types.size() == starter.inputs() + 1 &&
                          std::ranges::count(types, types[0]) == std::ssize(types);
    entries.push_back(is_short ? names[0] : fmt::format("({})", fmt::join(names, ", ")));
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

std::string attributes_line(const Starter& starter) {
  if (starter.attributes.empty()) return "";
  // Integer tensors take only whole factors.
  const char* values = starter.is_named ? "[1.0, 2.0, 0.0, -3.0]" : "[1.0, 2.0, 0.5, -1.5]";
  std::vector<std::string> entries;
  entries.reserve(starter.attributes.size());
  for (const auto& name : starter.attributes)
    entries.push_back(fmt::format(R"("{}": {})", name, values));
  return fmt::format("attributes = {{{}}}  # The values to try.\n", fmt::join(entries, ", "));
}

std::string formula_lines(const Starter& starter, bool has_function) {
  const auto has_inexact_step = [](const Starter::Routine& routine) {
    return std::ranges::any_of(routine.program.steps, formula::is_inexact_on_npu, &Step::primitive);
  };
  if (has_function && std::ranges::none_of(starter.routines, has_inexact_step)) return "";
  return fmt::format(
      "# {}\nreference_formula = \"{}{}\"\n",
      has_function
          ? "An NPU computes some steps inexactly. This lets the judge forgive what they explain."
          : "The right result. A function named `reference` could not tell these types apart.",
      starter.listed_inputs, starter.formula);
}

std::string functions_text(const Starter& starter, const std::string& body) {
  std::string text;
  for (const auto& [name, rest] : kHelpers) {
    if (body.find(fmt::format("{}(", name)) == std::string::npos) continue;
    text += fmt::format("\n\ndef {}{}", name, rest);
  }
  std::vector<std::string> parameters = starter.tensors;
  parameters.resize(starter.inputs());
  parameters.insert(parameters.end(), starter.attributes.begin(), starter.attributes.end());
  return text + fmt::format("\n\ndef reference({}):\n{}", fmt::join(parameters, ", "), body);
}

}  // namespace

std::string problem_file(const Starter& starter) {
  const std::string body = reference_body(starter);
  const std::string functions = body.empty() ? "" : functions_text(starter, body);
  return from_template(
      "problem.py",
      {{"imports", functions.find("math.") != std::string::npos ? "import math\n\n" : ""},
       {"inputs", inputs_text(starter)},
       {"dtypes", dtypes_text(starter)},
       {"rest", attributes_line(starter) + formula_lines(starter, !body.empty()) + functions}});
}

}  // namespace tilecast::starter
