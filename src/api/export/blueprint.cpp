#include "api/export/blueprint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>

#include "api/export/banned_words.h"
#include "api/export/number_code.h"
#include "api/named_program.h"
#include "api/schedules.h"
#include "api/type_choices.h"
#include "ascend/print.h"
#include "ascend/print_registers.h"
#include "core/refuse.h"

namespace tilecast {
namespace {

using formula::Primitive;
using formula::Program;

constexpr std::string_view kSubject = "an exported kernel";
constexpr int kFactorKinds = 3;

constexpr std::string_view kSetter = R"(
const char* {}(const float* {}, uint32_t* {}) {{
{}  return nullptr;
}}
)";

constexpr std::string_view kFormOf = R"(
// The form of the formula depends on whether each attribute is 0, 1 or something else.
int form_of(const float* attributes) {{
  const int forms[] = {{{}}};
  int at = 0;
  for (int i = 0; i < {}; ++i) at = 3 * at + (attributes[i] == 0 ? 0 : attributes[i] == 1 ? 1 : 2);
  return forms[at];
}}
)";

constexpr std::string_view kWholeCheck =
    R"(  if (attributes[{0}] != std::trunc(attributes[{0}]) || std::fabs(attributes[{0}]) >= 9e18F)
    return "{1} must be a whole number for this type";
)";

std::string types_text(std::span<const DType> types) {
  TypeChoice choice;
  for (const DType dtype : types) choice.push_back({dtype, false});
  return to_text(choice);
}

/// Adds variants, and writes each distinct function once.
class Draft {
 public:
  explicit Draft(Blueprint& blueprint) : blueprint_(blueprint) {
    for (const Blueprint::Input& input : blueprint.tensors) names_.push_back(input.name);
  }

  void add(int form, std::vector<DType> types, const Program& program, const NumberCode& numbers,
           int uniforms) {
    const char* who = blueprint_.op != nullptr ? blueprint_.op->signature.name : "formula";
    const std::span inputs = std::span(types).subspan(blueprint_.outputs);
    Printer print;
    if (blueprint_.target.has_registers) {
      fit_tiling({std::ssize(types), uniforms});
      print = [this, calls = register_calls_of(who, program, inputs, kSubject)](auto name) {
        return ascend::print_vector_function(calls, name, names_);
      };
    } else {
      const ascend::Schedule schedule = schedule_of(who, program, inputs, kSubject);
      const ascend::Recipe& recipe = schedule.recipe;
      fit_tiling({std::ssize(types), std::ssize(recipe.stages), std::ssize(recipe.slots),
                  std::ssize(recipe.edges), std::ssize(recipe.joins), uniforms});
      print = [this, schedule](auto name) { return ascend::print_kernel(schedule, name, names_); };
    }
    if (std::ranges::count(types, DType::f64) != 0)
      refuse<TypeError>(who, "{} cannot have an f64 tensor", kSubject);
    std::string label = types_text(inputs);
    std::ranges::replace(label, '+', '_');
    if (blueprint_.has_forms) label += fmt::format("_form{}", form);
    blueprint_.variants.push_back(
        {form, std::move(types), kernel_for(print, label), setter_for(numbers, label)});
  }

 private:
  using Printer = std::function<ascend::PrintedKernel(std::string_view name)>;

  void fit_tiling(const std::vector<std::ptrdiff_t>& needs) {
    std::vector<int>& sizes = blueprint_.tiling_sizes;
    sizes.resize(needs.size(), 1);
    for (std::size_t i = 0; i < needs.size(); ++i)
      sizes[i] = std::max(sizes[i], static_cast<int>(needs[i]));
  }

  int kernel_for(const Printer& print, const std::string& label) {
    const ascend::PrintedKernel nameless = print("compute");
    const auto [place, is_new] =
        kernels_.try_emplace(nameless.compute + nameless.recipe, static_cast<int>(kernels_.size()));
    if (!is_new) return place->second;
    const std::string& name = blueprint_.kernels.emplace_back("compute_" + label);
    const ascend::PrintedKernel printed = print(name);
    blueprint_.device_code += "\n" + printed.compute;
    blueprint_.host_code += "\n" + printed.recipe;
    std::ranges::copy(printed.headers, std::back_inserter(blueprint_.device_headers));
    std::ranges::copy(printed.later_headers, std::back_inserter(blueprint_.later_device_headers));
    return place->second;
  }

  std::string setter_for(const NumberCode& numbers, const std::string& label) {
    const std::string& body = numbers.statements;
    if (body.empty()) return "nullptr";
    const auto [place, is_new] = setters_.try_emplace(body, "uniforms_" + label);
    if (!is_new) return place->second;
    const auto parameter = [&body](const std::string& name, std::string_view use) {
      return body.find(name + std::string(use)) != std::string::npos ? name : "/*" + name + "*/";
    };
    blueprint_.host_code += fmt::format(kSetter, place->second, parameter("attributes", "["),
                                        parameter("words", " + "), body);
    std::ranges::copy(numbers.headers, std::back_inserter(blueprint_.host_headers));
    return place->second;
  }

  Blueprint& blueprint_;
  std::vector<std::string> names_;
  std::map<std::string, int> kernels_;
  std::map<std::string, std::string> setters_;
};

/// The uniforms are these values, whatever the attributes are.
NumberCode fixed_numbers(std::span<const Element> values, std::span<const DType> types) {
  Program numbers;
  for (std::size_t i = 0; i < values.size(); ++i) {
    numbers.outputs.push_back(
        numbers.append({.primitive = Primitive::constant, .type = types[i], .value = values[i]}));
  }
  return print_numbers(numbers, {});
}

// ---- Formulas ----

formula::Graph without_banned_words(formula::Graph graph) {
  for (std::string& name : graph.inputs) {
    if (std::ranges::count(kBannedWords, name) == 0) continue;
    std::string other = name + "_";
    while (std::ranges::count(graph.inputs, other) != 0) other += "_";
    name = other;
  }
  return graph;
}

Blueprint formula_outline(const formula::Graph& graph, const TypeChoice& choice,
                          const Target& target) {
  Blueprint blueprint;
  blueprint.target = target;
  blueprint.formula = to_text(graph);
  blueprint.outputs = static_cast<int>(graph.outputs.size());
  for (int i = 0; i < std::ssize(choice); ++i) {
    (choice[i].is_number ? blueprint.attributes : blueprint.tensors)
        .push_back({graph.inputs[i], Role::value, i});
  }
  if (blueprint.tensors.empty()) {
    refuse<TypeError>("formula", "{} needs an input that is a tensor", kSubject);
  }
  return blueprint;
}

void add_formula(Draft& draft, const formula::Typed& typed, const TypeChoice& choice,
                 const NumberCode& numbers) {
  std::vector<DType> types;
  for (const int step : typed.program.outputs) types.push_back(typed.program.steps[step].type);
  for (const formula::InputType& input : choice) {
    if (!input.is_number) types.push_back(input.dtype);
  }
  draft.add(0, types, typed.program, numbers, typed.uniform_count);
}

Blueprint formula_blueprint(const Fused& fused, const std::vector<std::string>& dtypes,
                            const Target& target) {
  const formula::Graph graph = without_banned_words(fused.graph());
  const std::vector<TypeChoice> choices = parse_type_choices(fused, dtypes);
  Blueprint blueprint = formula_outline(graph, choices.front(), target);
  Draft draft(blueprint);
  for (const TypeChoice& choice : choices) {
    formula::Typed typed = assign_types(graph, choice);
    for (formula::Step& step : typed.numbers.steps) {
      if (step.primitive != Primitive::input) continue;
      step.index = static_cast<int>(std::ranges::count_if(std::span(choice).first(step.index),
                                                          &formula::InputType::is_number));
    }
    add_formula(draft, typed, choice, print_numbers(typed.numbers, typed.range_checks));
  }
  return blueprint;
}

Blueprint formula_call_blueprint(const Fused& fused, std::span<const Operand> inputs,
                                 std::span<const DType> outputs, const Target& target) {
  const formula::Graph graph = without_banned_words(fused.graph());
  TypeChoice choice(inputs.size());
  std::ranges::transform(inputs, choice.begin(), formula::type_of);
  formula::Typed typed = assign_types(graph, choice);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    typed.program.outputs[i] = typed.program.converted(typed.program.outputs[i], outputs[i]);
  }
  std::vector<Element> uniforms(typed.uniform_count);
  compute_uniforms(typed, inputs, uniforms);
  std::vector<DType> types;
  for (const int step : typed.numbers.outputs) types.push_back(typed.numbers.steps[step].type);
  Blueprint blueprint = formula_outline(graph, choice, target);
  blueprint.attributes.clear();
  Draft draft(blueprint);
  add_formula(draft, typed, choice, fixed_numbers(uniforms, types));
  return blueprint;
}

// ---- Named operators ----

Blueprint named_outline(const Operator& op, const Target& target) {
  Blueprint blueprint;
  blueprint.target = target;
  blueprint.op = &op;
  blueprint.formula = op.signature.formula;
  for (int i = 0; i < op.signature.input_count(); ++i) {
    blueprint.tensors.push_back({op.signature.inputs[i].name, op.signature.inputs[i].role, i});
  }
  return blueprint;
}

/// `types` has the output first, and the inputs promote to `dtype`.
void add_named(Draft& draft, const Operator& op, int form, DType dtype,
               const std::vector<DType>& types, const NumberCode& numbers) {
  draft.add(form, types, named_program(op, form, dtype, std::span(types).subspan(1), types.front()),
            numbers, op.signature.factor_count());
}

/// The result's type, and then the inputs'.
std::vector<DType> named_types(const Callee& callee, const std::string& entry) {
  const Signature& signature = callee.op()->signature;
  const TypeChoice choice = parse_type_choice(callee.input_names(), entry);
  std::vector<DType> types = {DType::boolean};
  for (std::size_t i = 0; i < choice.size(); ++i) {
    if (choice[i].is_number) refuse<ValueError>(signature, "only a formula takes `number`");
    DType dtype = choice[i].dtype;
    if (signature.inputs[i].role != Role::condition) {
      types[0] = promote(types[0], dtype);
    } else if (entry.find('+') == std::string::npos) {
      dtype = DType::boolean;
    } else if (dtype != DType::boolean && dtype != DType::u8) {
      refuse<TypeError>(signature, "{} must be bool or u8, not {}", signature.inputs[i].name,
                        name_of(dtype));
    }
    types.push_back(dtype);
  }
  return types;
}

std::vector<std::vector<DType>> named_choices(const Callee& callee,
                                              std::vector<std::string> entries) {
  if (entries.empty() || entries == std::vector<std::string>{"all"}) {
    entries.clear();
    for (const DTypeInfo& info : kDTypes) {
      if (info.dtype != DType::f64) entries.emplace_back(info.name);
    }
  }
  std::vector<std::vector<DType>> choices;
  for (const std::string& entry : entries) {
    const std::vector<DType> types = named_types(callee, entry);
    if (std::ranges::count(choices, types) == 0) choices.push_back(types);
  }
  return choices;
}

/// The form for each combination of the factors' kinds, with the last changing fastest.
std::vector<int> form_table(const Operator& op) {
  const int factors = op.signature.factor_count();
  int size = 1;
  for (int i = 0; i < factors; ++i) size *= kFactorKinds;
  std::vector<int> forms;
  for (int at = 0; at < size; ++at) {
    std::array<FactorKind, kMaxFactors> kinds = {};
    for (int i = factors - 1, rest = at; i >= 0; --i, rest /= kFactorKinds) {
      kinds[i] = static_cast<FactorKind>(rest % kFactorKinds);
    }
    forms.push_back(op.form(kinds.data()));
  }
  return forms;
}

/// The attributes are the factors. For an integer type they wrap.
NumberCode factor_code(const Signature& signature, DType dtype) {
  const bool is_whole = kind_of(dtype) != Kind::floating;
  Program numbers;
  std::string checks;
  for (int i = 0; i < signature.factor_count(); ++i) {
    int step = numbers.append({.primitive = Primitive::input, .type = DType::f64, .index = i});
    if (is_whole) {
      checks += fmt::format(kWholeCheck, i, signature.factors[i]);
      step = numbers.converted(step, DType::i64);
    }
    numbers.outputs.push_back(numbers.converted(step, computing_type(dtype)));
  }
  NumberCode code = print_numbers(numbers, {});
  code.statements.insert(0, checks);
  return code;
}

/// For factors that are known now.
void add_named_call(Draft& draft, const Operator& op, std::span<const Number> factors, DType dtype,
                    const std::vector<DType>& types) {
  const std::vector<DType> factor_types(factors.size(), computing_type(dtype));
  std::vector<Element> values;
  std::array<FactorKind, kMaxFactors> kinds = {};
  for (std::size_t i = 0; i < factors.size(); ++i) {
    values.push_back(to_element(factors[i], factor_types[i]));
    kinds[i] = classify(values[i], factor_types[i]);
  }
  const Program program =
      named_program(op, op.form(kinds.data()), dtype, std::span(types).subspan(1), types[0]);
  const bool has_factors =
      std::ranges::count(program.steps, Primitive::uniform, &formula::Step::primitive) != 0;
  draft.add(0, types, program, has_factors ? fixed_numbers(values, factor_types) : NumberCode(),
            static_cast<int>(factors.size()));
}

Blueprint named_blueprint(const Callee& callee, const std::vector<std::string>& dtypes,
                          const Target& target, Packaging packaging) {
  const Operator& op = *callee.op();
  Blueprint blueprint = named_outline(op, target);
  Draft draft(blueprint);
  // The contest's Add has no attributes.
  if (packaging == Packaging::file && std::string_view(op.signature.name) == "add") {
    blueprint.formula = "x1 + x2";
    for (const std::vector<DType>& types : named_choices(callee, dtypes)) {
      add_named_call(draft, op, callee.factors(), types[0], types);
    }
    return blueprint;
  }
  for (int i = 0; i < op.signature.factor_count(); ++i) {
    blueprint.attributes.push_back({op.signature.factors[i], Role::value, i});
  }
  const std::vector<int> forms = form_table(op);
  const int last_form = std::ranges::max(forms);
  blueprint.has_forms = last_form > 0;
  for (const std::vector<DType>& types : named_choices(callee, dtypes)) {
    for (int form = 0; form <= last_form; ++form) {
      add_named(draft, op, form, types[0], types, factor_code(op.signature, types[0]));
    }
  }
  if (blueprint.has_forms) {
    blueprint.host_code +=
        fmt::format(kFormOf, fmt::join(forms, ", "), blueprint.attributes.size());
  }
  return blueprint;
}

Blueprint named_call_blueprint(const Callee& callee, std::span<const Operand> inputs, DType output,
                               const Target& target) {
  const Operator& op = *callee.op();
  const DType dtype = callee.infer(inputs).dtypes[0];
  std::vector<DType> types = {output};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const bool is_condition = op.signature.inputs[i].role == Role::condition;
    const DType of_number = is_condition ? DType::boolean : dtype;
    types.push_back(inputs[i].tensor() != nullptr ? inputs[i].tensor()->dtype() : of_number);
  }
  Blueprint blueprint = named_outline(op, target);
  Draft draft(blueprint);
  add_named_call(draft, op, callee.factors(), dtype, types);
  return blueprint;
}

}  // namespace

std::string Blueprint::tiling_type() const {
  return fmt::format("{}Tiling<{}>", target.scope, fmt::join(tiling_sizes, ", "));
}

std::string Blueprint::list_types() const {
  std::vector<std::string> choices;
  for (const Variant& variant : variants) {
    if (variant.form == 0) choices.push_back(types_text(std::span(variant.types).subspan(outputs)));
  }
  return fmt::format("{}", fmt::join(choices, ", "));
}

Blueprint make_blueprint(const Callee& callee, const std::vector<std::string>& dtypes,
                         const Target& target, Packaging packaging) {
  return callee.op() != nullptr ? named_blueprint(callee, dtypes, target, packaging)
                                : formula_blueprint(*callee.fused(), dtypes, target);
}

Blueprint blueprint_for_call(const Callee& callee, std::span<const Operand> inputs,
                             std::span<const DType> outputs, const Target& target) {
  return callee.op() != nullptr ? named_call_blueprint(callee, inputs, outputs[0], target)
                                : formula_call_blueprint(*callee.fused(), inputs, outputs, target);
}

}  // namespace tilecast
