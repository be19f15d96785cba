// Each step is a variable, which is a double for a float of any type and otherwise an int64_t.
#include "api/export/number_code.h"

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <cmath>

#include "formula/primitive_table.h"
#include "formula/scalar.h"

namespace tilecast {
namespace {

using formula::is_float;
using formula::Primitive;
using formula::Step;

/// In the order of DType. A 16-bit float has none.
constexpr std::array kCppTypes = {"float",   "",        "",        "double",  "int8_t",
                                  "uint8_t", "int16_t", "int32_t", "int64_t", "bool"};

bool is_narrow_float(DType dtype) { return computing_type(dtype) != dtype; }

std::string literal(const Step& step) {
  if (!is_float(step.type)) {
    const std::int64_t value = formula::integer_in(step.value, step.type);
    return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
  }
  const double value = formula::real_in(step.value, step.type);
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-HUGE_VAL" : "HUGE_VAL";
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

class Printer {
 public:
  explicit Printer(const formula::Program& program) : steps_(program.steps) {}

  void define(int index) {
    const Step& step = steps_[index];
    // A compiler must not fuse a product with the sum that follows it.
    const bool is_product = is_float(step.type) && step.primitive == Primitive::multiply;
    code_.statements +=
        fmt::format("  const {}{} n{} = {};\n", is_product ? "volatile " : "",
                    is_float(step.type) ? "double" : "int64_t", index, value_of(step));
  }

  void check(const formula::RangeCheck& check) {
    code_.statements +=
        fmt::format("  if (n{0} != static_cast<{1}>(n{0})) return \"{2} does not fit in {3}\";\n",
                    check.step, kCppTypes[index_of(check.dtype)], check.text, name_of(check.dtype));
  }

  void store(int uniform, int step) {
    const DType dtype = steps_[step].type;
    std::string type = kCppTypes[index_of(dtype)];
    std::string value = fmt::format("static_cast<{}>(n{})", type, step);
    if (is_narrow_float(dtype)) {
      need_casts();
      value = fmt::format("{}_bits(static_cast<float>(n{}))", name_of(dtype), step);
    }
    code_.statements += fmt::format(
        "  const auto uniform{0} = {1};\n  std::memcpy(words + {2}, &uniform{0}, {3});\n", uniform,
        value, 2 * uniform, size_of(dtype));
  }

  NumberCode finish() { return std::move(code_); }

 private:
  void need_casts() { code_.headers.emplace_back("ascend/shipped/number_casts.h"); }

  std::string value_of(const Step& step) {
    const auto [a, b, c] = step.operands;
    if (step.primitive == Primitive::constant) return literal(step);
    if (step.primitive == Primitive::input) return fmt::format("attributes[{}]", step.index);
    if (step.primitive == Primitive::where) return fmt::format("n{} != 0 ? n{} : n{}", a, b, c);
    const DType from = steps_[a].type;
    const formula::Meaning& meaning = info_of(step.primitive).meaning;
    if (step.primitive == Primitive::cast || (!is_float(from) && meaning.integer == nullptr)) {
      return converted(fmt::format("n{}", a), is_float(from), step.type);
    }
    std::string value =
        applied(meaning.text, step, from == DType::f32 && meaning.single != nullptr);
    if (from == DType::boolean && step.primitive == Primitive::bit_not) value += " & 1";
    return converted(value, is_float(from), step.type);
  }

  /// Puts the operands' variables in the places of a, b and c.
  std::string applied(std::string_view text, const Step& step, bool is_single) {
    std::string result;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
      while (end < text.size() && (std::isalnum(text[end]) != 0 || text[end] == '_')) ++end;
      if (end == start) ++end;
      const std::string_view word = text.substr(start, end - start);
      const bool is_ours =
          word.size() > 1 && std::isalpha(word[0]) != 0 && word != "std" && !result.ends_with("::");
      if (word == "a" || word == "b" || word == "c") {
        const int operand = step.operands[word[0] - 'a'];
        result += is_single ? fmt::format("static_cast<float>(n{})", operand)
                            : fmt::format("n{}", operand);
      } else if (word == "wrapping" && is_float(step.type)) {
        continue;  // It does nothing to a float.
      } else {
        if (is_ours) code_.headers.emplace_back("formula/meanings.h");
        result.append(is_ours ? "meanings::" : "").append(word);
      }
    }
    return result;
  }

  std::string converted(const std::string& value, bool is_real, DType to) {
    if (is_real && to == DType::f64) return value;
    if (is_narrow_float(to)) {
      need_casts();
      return fmt::format("nearest_{}(static_cast<float>({}))", name_of(to), value);
    }
    const char* type = kCppTypes[index_of(to)];
    if (!is_real || kind_of(to) != Kind::integer) {
      return fmt::format("static_cast<{}>({})", type, value);
    }
    need_casts();
    return fmt::format("saturated<{}>({})", type, value);
  }

  const std::vector<Step>& steps_;
  NumberCode code_;
};

}  // namespace

NumberCode print_numbers(const formula::Program& numbers,
                         const std::vector<formula::RangeCheck>& checks) {
  Printer printer(numbers);
  for (int step = 0; step < std::ssize(numbers.steps); ++step) printer.define(step);
  for (const formula::RangeCheck& check : checks) printer.check(check);
  for (int i = 0; i < std::ssize(numbers.outputs); ++i) printer.store(i, numbers.outputs[i]);
  return printer.finish();
}

}  // namespace tilecast
