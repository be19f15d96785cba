#include "support/random_formula.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <deque>
#include <limits>
#include <utility>

namespace tilecast::test {
namespace {

struct StepKind {
  int arity;
  std::vector<std::string> names;
};

/// Arithmetic comes several times, as it passes on more of its operands than a comparison does.
const std::vector<StepKind> kStepKinds = {
    {2, {"+", "-", "*"}},
    {2, {"+", "-", "*"}},
    {2, {"+", "-", "*", "/"}},
    {2, {"/", "//", "%", "**", "minimum", "maximum", "atan2"}},
    {2, {"&", "|", "^", "<<", ">>"}},
    {2, {"<", "<=", ">", ">=", "==", "!="}},
    {3, {"where", "where", "where", "clip"}},
    {1,
     {"negative", "~", "abs", "sign", "floor", "ceil", "round", "trunc", "sqrt", "isnan", "isinf",
      "isfinite"}},
    {1, {"f32", "f16", "bf16", "f64", "i8", "u8", "i16", "i32", "i64", "bool"}},
    {1,
     {"exp", "expm1", "log", "log1p", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
      "tanh", "sigmoid", "erf", "rsqrt"}}};

Number random_number(Random& random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (random.chance(40)) return random.between(-2, 9);
  if (random.chance(50)) return static_cast<double>(random.between(-3000, 3000)) / 1000;
  return random.pick<Number>({true,       false,
                              0,          1,
                              2,          16,
                              31,         64,
                              127,        -128,
                              255,        256,
                              70'000,     std::int64_t{1} << 40,
                              0.0,        -0.0,
                              0.5,        1.0,
                              2.0,        255.0,
                              65536.0,    1e-40,
                              1e300,      kInfinity,
                              -kInfinity, std::numeric_limits<double>::quiet_NaN()});
}

std::string literal(const Number& number) {
  if (const auto* flag = std::get_if<bool>(&number.value())) return *flag ? "True" : "False";
  if (const auto* real = std::get_if<double>(&number.value()))
    return fmt::format("({:.17e})", *real);
  return fmt::format("({})", std::get<std::int64_t>(number.value()));
}

std::string spell(const std::string& name, const std::vector<std::string>& operands) {
  if (name == "negative") return "-" + operands[0];
  if (std::isalpha(name[0]) != 0) return fmt::format("{}({})", name, fmt::join(operands, ", "));
  if (operands.size() == 1) return name + operands[0];
  return fmt::format("{} {} {}", operands[0], name, operands[1]);
}

/// Writes a formula and computes it as it goes, so that only valid steps are kept.
class Author {
 public:
  Author(Random& random, const FormulaRecipe& recipe) : random_(random), recipe_(recipe) {}

  void add_input(Column column) {
    names_.push_back(fmt::format("x{}", names_.size()));
    add_term(names_.back(), std::move(column));
  }

  void add_steps(int count) {
    for (int added = 0; added < count;) {
      const StepKind& kind = kStepKinds[random_.bits() % kStepKinds.size()];
      std::vector<const Term*> operands(kind.arity);
      for (const Term*& operand : operands) operand = pick_operand();
      const std::string name = random_.pick(kind.names);
      if (!is_left_out(name) && try_step(name, operands)) ++added;
    }
  }

  /// Joins the unused terms until they are few enough, and gives the outputs.
  std::vector<const Column*> finish(int count) {
    while (std::ssize(unused_) > count) {
      const std::vector<const Term*> pair = {unused_[0], unused_[1]};
      if (try_step(random_.pick<std::string>({"+", "-", "^"}), pair)) continue;
      if (random_.chance(20)) try_step("i32", {pair[0]});  // A plain number may never fit.
    }
    while (std::ssize(unused_) < count) unused_.push_back(random_.pick(named_));
    std::vector<const Column*> outputs;
    std::vector<std::string> names;
    for (const Term* term : unused_) {
      outputs.push_back(&term->column);
      names.push_back(term->text);
    }
    statements_ += fmt::format("{}", fmt::join(names, ", "));
    return outputs;
  }

  std::string text() const { return fmt::format("{}: {}", fmt::join(names_, ", "), statements_); }

 private:
  struct Term {
    std::string text;
    Column column;
  };

  bool is_left_out(const std::string& name) const {
    const bool is_maths = name == "atan2" || std::ranges::count(kStepKinds.back().names, name) != 0;
    return (is_maths && !recipe_.has_maths) || std::ranges::count(recipe_.left_out, name) != 0;
  }

  void add_term(std::string name, Column column) {
    terms_.push_back({std::move(name), std::move(column)});
    named_.push_back(&terms_.back());
    unused_.push_back(&terms_.back());
  }

  const Term* pick_operand() {
    if (!random_.chance(15)) return random_.pick(random_.chance(55) ? unused_ : named_);
    const Number number = random_number(random_);
    terms_.push_back({literal(number), column_of(number)});
    return &terms_.back();
  }

  bool try_step(const std::string& name, const std::vector<const Term*>& operands) {
    std::vector<const Column*> columns;
    std::vector<std::string> texts;
    for (const Term* operand : operands) {
      columns.push_back(&operand->column);
      texts.push_back(operand->text);
    }
    std::optional<Column> result = apply_step(name, columns);
    if (!result) return false;
    for (const Term* operand : operands) std::erase(unused_, operand);
    add_term(fmt::format("t{}", named_.size()), std::move(*result));
    statements_ += fmt::format("{} = {}; ", named_.back()->text, spell(name, texts));
    return true;
  }

  Random& random_;
  const FormulaRecipe& recipe_;
  std::deque<Term> terms_;
  std::vector<const Term*> named_;
  std::vector<const Term*> unused_;
  std::vector<std::string> names_;
  std::string statements_;
};

Shape broadcast_shape(Random& random, Shape shape, int odds) {
  for (std::int64_t& size : shape) size = random.chance(odds) ? 1 : size;
  while (!shape.empty() && shape[0] == 1 && random.chance(50)) shape.erase(shape.begin());
  return shape;
}

Tensor sliced(Random& random, const Tensor& tensor) {
  Shape shape = tensor.shape;
  for (std::int64_t& size : shape) size = random.chance(40) ? 1 : size;
  return tensor.restrided(shape, tensor.strides);
}

/// The same elements, with one axis read backwards.
Tensor flipped(Random& random, const Tensor& tensor) {
  const std::size_t axis = random.bits() % tensor.shape.size();
  Shape strides = tensor.strides;
  strides[axis] = -strides[axis];
  return tensor.restrided(tensor.shape, strides, (tensor.shape[axis] - 1) * tensor.strides[axis]);
}

/// Makes the operands of one call.
class Stage {
 public:
  Stage(Random& random, const Shape& shape, const FormulaRecipe& recipe)
      : random_(random), shape_(shape), recipe_(recipe), dtype_(random.pick(recipe.call.types)) {}

  /// The last one has the whole shape.
  Input input(int index) {
    const bool is_last = index == recipe_.inputs - 1;
    if (!recipe_.small_shape.empty() && index < recipe_.inputs / 2)
      return tensor(recipe_.small_shape);
    if (is_last) return tensor(shape_);
    if (random_.chance(recipe_.call.number)) return random_number(random_);
    if (!tensors_.empty() && random_.chance(recipe_.shared)) {
      return sliced(random_, random_.pick(tensors_));
    }
    return tensor(random_.chance(30) ? shape_
                                     : broadcast_shape(random_, shape_, recipe_.call.broadcast));
  }

  Tensor output(DType result) {
    if (gaps_ && may_store(result, gaps_->dtype)) return *std::exchange(gaps_, {});
    if (const std::optional<Tensor> input = reused_input(result)) return *input;
    const DType other = random_.pick(recipe_.call.types);
    const DType dtype =
        random_.chance(recipe_.call.cast) && may_store(result, other) ? other : result;
    Shape strides = random_strides(random_, shape_, recipe_.call.output);
    if (!random_.chance(recipe_.interleaved)) return random_tensor(random_, dtype, shape_, strides);
    for (std::int64_t& stride : strides) stride *= 2;
    Tensor first = make_tensor(dtype, shape_, strides, {.margin = 1});
    gaps_ = first.restrided(shape_, strides, 1);
    return first;
  }

 private:
  Tensor tensor(const Shape& shape) {
    const DType dtype =
        random_.chance(recipe_.call.mixed) ? random_.pick(recipe_.call.types) : dtype_;
    const Shape strides = random_strides(random_, shape, recipe_.call.inputs);
    return tensors_.emplace_back(random_tensor(random_, dtype, shape, strides));
  }

  std::optional<Tensor> reused_input(DType result) {
    for (auto input = tensors_.begin(); input != tensors_.end(); ++input) {
      if (input->shape != shape_ || !may_store(result, input->dtype) ||
          std::ranges::count(input->strides, 0) > 0 || !random_.chance(recipe_.call.in_place)) {
        continue;
      }
      Tensor output = shape_.empty() || random_.chance(70) ? *input : flipped(random_, *input);
      tensors_.erase(input);
      return output;
    }
    return {};
  }

  Random& random_;
  const Shape& shape_;
  const FormulaRecipe& recipe_;
  DType dtype_;
  std::vector<Tensor> tensors_;  ///< Inputs with buffers of their own, which no output has taken.
  std::optional<Tensor> gaps_;   ///< What an earlier output leaves free.
};

}  // namespace

RandomFormula::RandomFormula(Random& random, const Shape& shape, const FormulaRecipe& recipe) {
  Stage stage(random, shape, recipe);
  Author author(random, recipe);
  const int early_steps = recipe.small_shape.empty() ? 0 : recipe.steps / 2;
  for (int i = 0; i < recipe.inputs; ++i) {
    if (i == recipe.inputs / 2) author.add_steps(early_steps);
    const auto* tensor = std::get_if<Tensor>(&inputs_.emplace_back(stage.input(i)));
    author.add_input(tensor != nullptr ? column_of(*tensor, shape)
                                       : column_of(std::get<Number>(inputs_.back())));
    if (tensor != nullptr) remember(*tensor);
  }
  author.add_steps(recipe.steps - early_steps);
  for (const Column* column : author.finish(recipe.outputs)) {
    const Tensor& output = outputs_.emplace_back(stage.output(column->result_type()));
    remember(output);
    std::byte* origin = buffers_.at(output.buffer.get()).expected.data() + output.origin;
    for (std::int64_t i = count_of(shape) - 1; i >= 0; --i) {
      store(convert(column->result(i), output.dtype), origin + output.offset_of(i));
    }
  }
  text_ = author.text();
}

void RandomFormula::remember(const Tensor& tensor) {
  const std::vector<std::byte> bytes(tensor.buffer->bytes().begin(), tensor.buffer->bytes().end());
  buffers_.try_emplace(tensor.buffer.get(), Contents{tensor.dtype, bytes, bytes});
}

testing::AssertionResult RandomFormula::check(Backend backend) {
  for (const auto& [buffer, contents] : buffers_) {
    std::memcpy(buffer->bytes().data(), contents.before.data(), contents.before.size());
  }
  std::deque<TensorView> views;
  std::vector<Operand> operands;
  for (const Input& input : inputs_) {
    const auto* tensor = std::get_if<Tensor>(&input);
    operands.push_back(tensor != nullptr ? Operand(views.emplace_back(tensor->view()))
                                         : Operand(std::get<Number>(input)));
  }
  std::vector<TensorView> outputs;
  outputs.reserve(outputs_.size());
  for (const Tensor& output : outputs_) outputs.push_back(output.view());

  std::string faults;
  try {
    if (!formula_) formula_.emplace(text_);
    (*formula_)(operands, outputs, {.backend = backend});
    for (auto& [buffer, contents] : buffers_) faults += compare(*buffer, contents);
  } catch (const Error& error) {
    faults = fmt::format("refused: {}\n", error.what());
  }
  if (faults.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << faults << describe();
}

std::string RandomFormula::compare(const GuardedBuffer& buffer, Contents& contents) {
  const std::byte* actual = buffer.bytes().data();
  std::vector<std::byte>& expected = contents.expected;
  if (std::memcmp(actual, expected.data(), expected.size()) == 0) return {};
  for (std::size_t at = 0; at < expected.size(); at += width(contents.dtype)) {
    const Value got = load(contents.dtype, actual + at);
    const Value want = load(contents.dtype, &expected[at]);
    if (got.bits == want.bits) continue;
    if (!is_nan(got) || !is_nan(want)) {
      return fmt::format("{} holds {}, not {}\n", fmt::ptr(actual + at), test::describe(got),
                         test::describe(want));
    }
    store(got, &expected[at]);  // The next run will most likely pass the quick comparison.
  }
  return {};
}

std::string RandomFormula::describe() const {
  std::string text = text_ + "\n";
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const auto* tensor = std::get_if<Tensor>(&inputs_[i]);
    text += fmt::format(
        "  x{}: {}\n", i,
        tensor != nullptr ? test::describe(*tensor) : literal(std::get<Number>(inputs_[i])));
  }
  for (const Tensor& output : outputs_) text += fmt::format("  out: {}\n", test::describe(output));
  return text;
}

}  // namespace tilecast::test
