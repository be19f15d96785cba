#include "api/starter/starter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "api/export/blueprint.h"
#include "api/named_program.h"
#include "api/schedules.h"
#include "api/starter/names.h"
#include "api/type_choices.h"
#include "formula/primitive_table.h"

namespace tilecast::starter {
namespace {

using formula::Primitive;
using formula::Program;
using formula::Step;

constexpr std::string_view kSubject = "a new kernel";

void add_outputs(Starter& starter, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    starter.tensors.push_back(count == 1 ? "out" : fmt::format("out{}", i));
  }
}

Types with_outputs(Types inputs, const Program& program) {
  for (const int step : program.outputs) inputs.push_back(program.steps[step].type);
  return inputs;
}

void add_column(Starter& starter, const Types& types, const Starter::Routine& routine) {
  if (std::ranges::count(starter.columns, types, &Starter::Column::types) != 0) return;
  // For its refusals.
  schedule_of("new", routine.program, std::span(routine.types).first(starter.inputs()), kSubject);
  if (std::ranges::count(types, DType::f64) != 0) {
    throw TypeError(fmt::format("{} cannot have an f64 tensor", kSubject));
  }
  const auto known = std::ranges::find(starter.routines, routine.types, &Starter::Routine::types);
  starter.columns.push_back({types, static_cast<std::size_t>(known - starter.routines.begin())});
  if (known == starter.routines.end()) starter.routines.push_back(routine);
}

// ---- Formulas ----

/// What each input must be, if it cannot be a float: a condition is bool, and bits are i32.
Types demanded_types(const formula::Graph& graph) {
  using formula::TypeRule;
  Types of_nodes(graph.nodes.size(), DType::f32);
  Types of_inputs(graph.inputs.size(), DType::f32);
  for (auto i = std::ssize(graph.nodes) - 1; i >= 0; --i) {
    const formula::Node& node = graph.nodes[i];
    const TypeRule rule = info_of(node.primitive).rule;
    DType wanted = of_nodes[i];
    if (node.primitive == Primitive::input) of_inputs[node.input] = wanted;
    if (rule == TypeRule::cast || rule == TypeRule::comparison || rule == TypeRule::test) continue;
    const bool takes_bits = rule == TypeRule::bitwise || rule == TypeRule::integer;
    if (takes_bits && wanted == DType::f32) wanted = DType::i32;
    for (int place = 0; place < info_of(node.primitive).arity; ++place) {
      DType& operand = of_nodes[node.operands[place]];
      if (rule == TypeRule::choice && place == 0) {
        operand = DType::boolean;
      } else if (operand == DType::f32) {
        operand = wanted;
      }
    }
  }
  return of_inputs;
}

/// f32 and f16, for the inputs that may be floats.
std::vector<TypeChoice> usual_choices(const formula::Graph& graph) {
  std::vector<TypeChoice> choices(2);
  for (const DType dtype : demanded_types(graph)) {
    choices[0].push_back({dtype, false});
    choices[1].push_back({dtype == DType::f32 ? DType::f16 : dtype, false});
  }
  return choices;
}

/// A number is a float that the kernel gets as it is, so the host computes nothing.
Starter::Routine formula_routine(const formula::Graph& graph, const TypeChoice& choice) {
  TypeChoice wide;
  Types inputs;
  std::vector<int> places;
  int numbers = 0;
  for (const auto& [dtype, is_number] : choice) {
    wide.push_back({is_number ? DType::f32 : computing_type(dtype), false});
    places.push_back(is_number ? numbers++ : static_cast<int>(inputs.size()));
    if (!is_number) inputs.push_back(wide.back().dtype);
  }
  Program program = assign_types(graph, wide).program;
  for (Step& step : program.steps) {
    if (step.primitive != Primitive::input) continue;
    if (choice[step.index].is_number) step.primitive = Primitive::uniform;
    step.index = places[step.index];
  }
  return {with_outputs(inputs, program), program};
}

Starter formula_starter(const Fused& fused, const std::vector<std::string>& dtypes) {
  formula::Graph graph = fused.graph();
  if (graph.inputs.empty()) throw ValueError(fmt::format("{} needs an input", kSubject));
  const auto choices = dtypes.empty() ? usual_choices(graph) : parse_type_choices(fused, dtypes);
  Starter starter;
  for (const TypeChoice& choice : choices) assign_types(graph, choice);  // Errors have their names.
  graph.inputs = safe_names(graph.inputs);
  starter.listed_inputs = fmt::format("{}: ", fmt::join(graph.inputs, ", "));
  starter.formula = to_text(graph).substr(starter.listed_inputs.size());
  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    (choices[0][i].is_number ? starter.attributes : starter.tensors).push_back(graph.inputs[i]);
  }
  starter.roles.resize(starter.tensors.size(), Role::value);
  add_outputs(starter, graph.outputs.size());
  for (const TypeChoice& choice : choices) {
    Types inputs;
    for (const auto& [dtype, is_number] : choice) {
      if (!is_number) inputs.push_back(dtype);
    }
    add_column(starter, with_outputs(inputs, assign_types(graph, choice).program),
               formula_routine(graph, choice));
  }
  return starter;
}

// ---- Named operators ----

/// For factors that are all of the kind `usual`, but for the one at `zero`.
Program named_steps(const Operator& op, const Types& types, FactorKind usual, int zero = -1) {
  std::array<FactorKind, kMaxFactors> kinds = {};
  for (int i = 0; i < kMaxFactors; ++i) kinds[i] = i == zero ? FactorKind::zero : usual;
  return named_program(op, op.form(kinds.data()), types.back(),
                       std::span(types).first(types.size() - 1), types.back());
}

void find_omissions(const Operator& op, Starter& starter) {
  for (int factor = 0; factor < std::ssize(starter.attributes); ++factor) {
    const Program program = named_steps(op, starter.routines[0].types, FactorKind::other, factor);
    for (std::size_t input = 0; input < starter.inputs(); ++input) {
      const bool is_read = std::ranges::any_of(program.steps, [&](const Step& step) {
        return step.primitive == Primitive::input && step.index == static_cast<int>(input);
      });
      if (!is_read) starter.omissions.push_back({starter.attributes[factor], input});
    }
  }
}

Starter named_starter(const Callee& callee, std::vector<std::string> dtypes) {
  const Operator& op = *callee.op();
  if (dtypes.empty()) dtypes = {"f32", "f16", "i32"};
  // It has the arguments and the types that the judge expects.
  const Blueprint blueprint = make_blueprint(callee, dtypes, target_for(""), Packaging::file);
  Starter starter;
  starter.is_named = true;
  starter.formula = blueprint.formula;
  for (const Blueprint::Input& input : blueprint.tensors) {
    starter.tensors.push_back(input.name);
    starter.roles.push_back(input.role);
  }
  for (const Blueprint::Input& input : blueprint.attributes)
    starter.attributes.push_back(input.name);
  add_outputs(starter, 1);
  const FactorKind usual = starter.attributes.empty() ? FactorKind::one : FactorKind::other;
  for (const Blueprint::Variant& variant : blueprint.variants) {
    Types types = variant.types;
    std::rotate(types.begin(), types.begin() + 1, types.end());
    Types wide = types;
    for (DType& dtype : wide) dtype = computing_type(dtype);
    add_column(starter, types, {wide, named_steps(op, wide, usual)});
  }
  find_omissions(op, starter);
  return starter;
}

}  // namespace

Starter make_starter(const Callee& callee, const std::vector<std::string>& dtypes,
                     const std::string& folder) {
  Starter starter = callee.op() != nullptr ? named_starter(callee, dtypes)
                                           : formula_starter(*callee.fused(), dtypes);
  starter.name = plain_words(folder);
  if (starter.name == "run") starter.name = "my_run";  // `run_kernel` is taken.
  return starter;
}

}  // namespace tilecast::starter
