#include "tables.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>

#include "callee.h"
#include "formula/derivative.h"
#include "formula/primitive_table.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;
using formula::Primitive;

/// In the order of the enumerators.
constexpr std::array kRoleNames = {"value", "condition", "column", "row", "expanded"};

std::vector<const char*> roles(const Callee& callee) {
  std::vector<const char*> names(callee.input_count(), kRoleNames[0]);
  for (std::size_t i = 0; callee.op() != nullptr && i < names.size(); ++i) {
    names[i] = kRoleNames.at(static_cast<std::size_t>(callee.op()->signature.inputs[i].role));
  }
  return names;
}

std::string text(const Callee& callee) {
  return callee.op() != nullptr ? callee.op()->signature.formula : to_text(callee.graph());
}

nb::tuple describe(const formula::Node& node) {
  nb::list operands;
  for (const int operand : node.operands) {
    if (operand != formula::kNoStep) operands.append(operand);
  }
  const auto to_python = [](auto value) { return nb::cast(value); };
  switch (node.primitive) {
    case Primitive::input:
      return nb::make_tuple("input", node.input, operands);
    case Primitive::constant:
      return nb::make_tuple("constant", std::visit(to_python, node.number.value()), operands);
    case Primitive::cast:
      return nb::make_tuple("cast", name_of(node.target), operands);
    default:
      return nb::make_tuple("step", formula::info_of(node.primitive).spelling, operands);
  }
}

nb::list nodes(const Callee& callee) {
  nb::list list;
  for (const formula::Node& node : callee.graph().nodes) list.append(describe(node));
  return list;
}

Callee form(const Callee& callee, const std::vector<std::string>& factors) {
  std::vector<FactorKind> kinds(factors.size());
  std::ranges::transform(factors, kinds.begin(), [](const std::string& name) {
    if (name == "zero") return FactorKind::zero;
    return name == "one" ? FactorKind::one : FactorKind::other;
  });
  return callee.form(kinds);
}

Callee derivative(const Callee& callee, const std::vector<std::pair<std::string, bool>>& inputs,
                  const std::vector<int>& wanted, const std::vector<int>& outputs) {
  std::vector<formula::InputType> types(inputs.size());
  std::ranges::transform(inputs, types.begin(), [](const auto& input) {
    const std::optional<DType> dtype = dtype_named(input.first);
    if (!dtype) throw TypeError("there is no type " + input.first);
    return formula::InputType{*dtype, input.second};
  });
  std::vector<formula::WantedGradient> gradients(wanted.size());
  std::ranges::transform(wanted, gradients.begin(), [&](int input) {
    return formula::WantedGradient{input, computing_type(types.at(input).dtype)};
  });
  return Callee(formula::derivative(callee.graph(), types, gradients, outputs));
}

nb::dict named_operators() {
  nb::dict table;
  for (const Operator& op : operators()) table[op.signature.name] = Callee(op);
  return table;
}

nb::dict functions() {
  nb::dict table;
  for (const formula::PrimitiveInfo& info : formula::primitives()) {
    if (is_function(info)) table[nb::cast(info.name)] = info.arity;
  }
  for (const DTypeInfo& info : kDTypes) table[nb::cast(info.name)] = 1;
  return table;
}

}  // namespace

void define_tables(nb::module_& module) {
  nb::class_<Callee>(module, "Callee")
      .def_prop_ro("name", &Callee::name)
      .def_prop_ro("is_named", [](const Callee& callee) { return callee.op() != nullptr; })
      .def_prop_ro("text", text)
      .def_prop_ro("parameters", &Callee::parameters)
      .def_prop_ro("roles", roles)
      .def_prop_ro("output_count", &Callee::output_count)
      .def_prop_ro("nodes", nodes)
      .def_prop_ro("outputs", [](const Callee& callee) { return callee.graph().outputs; })
      .def("form", form)
      .def("derivative", derivative);
  module.def("parse", [](std::string_view source) { return Callee(formula::parse(source)); });
  module.def("operators", named_operators);
  module.def("functions", functions);
  module.attr("MOST_OUTPUTS") = kMostOutputs;
}

}  // namespace tilecast::python
