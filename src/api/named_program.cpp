#include "api/named_program.h"

#include <array>

#include "ops/list.h"

namespace tilecast {
namespace {

using formula::kNoStep;
using formula::Primitive;

/// Writes the steps of an expression type. Each `step` gives a value of the `working` type.
struct Writer {
  template <int Index>
  int step(formula::Input<Index> /*expression*/) {
    return program.converted(program.converted(input(Index), promoted), working);
  }

  template <int Index>
  int step(formula::Factor<Index> /*expression*/) {
    return program.append({.primitive = Primitive::uniform, .type = working, .index = Index});
  }

  int step(formula::Zero /*expression*/) { return program.append({Primitive::constant, working}); }

  template <class A, class B>
  int step(formula::Sum<A, B> /*expression*/) {
    return program.append({Primitive::add, working, {step(A()), step(B()), kNoStep}});
  }

  template <class A, class B>
  int step(formula::Product<A, B> /*expression*/) {
    return program.append({Primitive::multiply, working, {step(A()), step(B()), kNoStep}});
  }

  template <int Condition, class A, class B>
  int step(formula::Choice<Condition, A, B> /*expression*/) {
    const int condition = program.converted(input(Condition), DType::boolean);
    return program.append({Primitive::where, working, {condition, step(A()), step(B())}});
  }

  int input(int index) {
    return program.append({.primitive = Primitive::input, .type = inputs[index], .index = index});
  }

  std::span<const DType> inputs;
  DType promoted;
  DType working;
  formula::Program program;
};

template <class Expression>
int write_expression(Writer& writer) {
  // What only moves values keeps their bits, NaN payloads too.
  if (Expression::kComputes) writer.working = computing_type(writer.promoted);
  return writer.step(Expression());
}

template <class... Expressions>
int write_form(formula::Forms<Expressions...> /*forms*/, int form, Writer& writer) {
  return std::array{&write_expression<Expressions>...}[form](writer);
}

template <class... Ops>
int write_operator(ops::List<Ops...> /*list*/, int index, int form, Writer& writer) {
  int result = kNoStep;
  ((result = index-- == 0 ? write_form(typename Ops::Forms(), form, writer) : result), ...);
  return result;
}

}  // namespace

formula::Program named_program(const Operator& op, int form, DType dtype,
                               std::span<const DType> inputs, DType output) {
  Writer writer = {inputs, dtype, dtype, {}};
  const int result = write_operator(ops::All(), op.index, form, writer);
  formula::Program& program = writer.program;
  program.outputs = {program.converted(program.converted(result, dtype), output)};
  return program;
}

}  // namespace tilecast
