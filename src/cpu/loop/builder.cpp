#include "cpu/loop/builder.h"

#include <algorithm>
#include <bit>

#include "formula/reachable.h"

namespace tilecast::cpu {
namespace {

/// Where `item` is in the list, to which it is added if need be.
template <class T>
std::uint64_t place_in(std::vector<T>& list, const T& item) {
  const auto place = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
  if (place == list.size()) list.push_back(item);
  return place;
}

Value first_value(Term a, Term b) { return a.is_value() ? a.value() : b.value(); }

}  // namespace

Value Builder::emit(Op op, Lane lane, std::initializer_list<Value> operands,
                    std::uint64_t immediate) {
  Instruction instruction = {.op = op, .lane = lane, .immediate = immediate};
  std::ranges::transform(operands, instruction.operands.begin(), &Value::id);
  const auto [entry, is_new] =
      known_.try_emplace(instruction, static_cast<int>(code_.instructions.size()));
  if (is_new) code_.instructions.push_back(instruction);
  return {this, entry->second, lane};
}

Value Builder::bits(Lane lane, std::uint64_t bits) {
  return emit(Op::constant, lane, {}, bits & (~std::uint64_t{0} >> (64 - 8 * bytes_of(lane))));
}

Value Builder::number(Lane lane, double value) {
  if (lane == Lane::f32) return bits(lane, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  if (lane == Lane::f64) return bits(lane, std::bit_cast<std::uint64_t>(value));
  return bits(lane, static_cast<std::uint64_t>(static_cast<std::int64_t>(value)));
}

Value Builder::lookup(const Table& table, Value index) {
  return emit(Op::lookup, Lane::f32, {index}, place_in(code_.tables, table));
}

Value Builder::call(ScalarFunction function, Value mask, Value b, Value c, Value otherwise) {
  return emit(Op::call, otherwise.lane, {resized(mask, bytes_of(otherwise.lane)), b, c, otherwise},
              place_in(code_.functions, function));
}

Code Builder::finish(std::span<const Value> outputs) const {
  static_assert(kNoValue == formula::kNoStep);
  std::vector<int> roots(outputs.size());
  std::ranges::transform(outputs, roots.begin(), &Value::id);
  std::vector<int> places;
  Code code = {formula::keep_reachable(code_.instructions, roots, places),
               {},
               code_.tables,
               code_.functions};
  for (const int root : roots) code.outputs.push_back(places[root]);
  return code;
}

Value apply(Op op, Value a) { return a.builder->emit(op, a.lane, {a}); }

Value apply(Op op, Term a, Term b) {
  const Value model = first_value(a, b);
  return model.builder->emit(op, model.lane, {a.beside(model), b.beside(model)});
}

Value apply(Op op, Term a, Term b, Term c) {
  const Value model = a.is_value() ? a.value() : first_value(b, c);
  return model.builder->emit(op, model.lane, {a.beside(model), b.beside(model), c.beside(model)});
}

Value compare(Op op, Term a, Term b) {
  const Value model = first_value(a, b);
  return model.builder->emit(op, mask_lane(bytes_of(model.lane)),
                             {a.beside(model), b.beside(model)});
}

Value select(Value mask, Term yes, Term no) {
  const Value model = first_value(yes, no);
  return mask.builder->emit(
      Op::select, model.lane,
      {resized(mask, bytes_of(model.lane)), yes.beside(model), no.beside(model)});
}

Value resized(Value mask, int bytes) {
  return convert(bytes > bytes_of(mask.lane) ? Op::sign_extend : Op::truncate, mask_lane(bytes),
                 mask);
}

Value operator-(Value a) { return a ^ -0.0; }

Value magnitude(Value a) { return apply(Op::and_not, -0.0, a); }

Value sign_bit(Value a) { return a & -0.0; }

}  // namespace tilecast::cpu
