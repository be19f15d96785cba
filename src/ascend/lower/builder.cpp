#include "ascend/lower/builder.h"

#include <bit>
#include <utility>

#include "core/float16.h"

namespace tilecast::ascend::lowering {
namespace {

bool is_float(Lane lane) { return lane == Lane::f16 || lane == Lane::f32; }

/// Arithmetic and Duplicate need no unsigned lanes, and Duplicate no floats. Only registers have
/// arithmetic on bytes.
Lane signed_lane(Lane lane) {
  if (lane_bits(lane) == 8) return lane;
  return lane_bits(lane) == 32 ? Lane::i32 : Lane::i16;
}
Lane arithmetic_lane(Lane lane) { return is_float(lane) ? lane : signed_lane(lane); }

Action action_on(Opcode opcode, Lane lane, int bits, const Term& scalar = {}) {
  return {opcode,
          lane,
          lane,
          0,
          static_cast<std::uint8_t>(bits),
          static_cast<std::int16_t>(scalar.uniform_word),
          scalar.constant};
}

/// A scalar takes the width of the term that it meets, and a plain number its lane too.
Term beside(const Term& term, const Term& other) {
  Term result = term.builder != nullptr ? term : other.builder->constant(other.lane, term.number);
  if (term.builder == nullptr || (term.is_scalar() && !other.is_scalar())) result.bits = other.bits;
  return result;
}

/// Gives a scalar, if there is one, second.
std::pair<Term, Term> commuted(const Term& a, const Term& b) {
  const Term first = beside(a, b);
  const Term second = beside(b, a);
  const bool swaps = first.is_scalar() && second.is_scalar()
                         ? first.is_constant() && !second.is_constant()
                         : first.is_scalar() || (!second.is_scalar() && second.value < first.value);
  return swaps ? std::pair(second, first) : std::pair(first, second);
}

Term one_source(Opcode opcode, Lane lane, const Term& a, const Term& scalar = {}) {
  return a.builder->call(action_on(opcode, lane, a.bits, scalar), {a}, a.bits).as(a.lane);
}

Term two_sources(Opcode opcode, Lane lane, const Term& a, const Term& b) {
  return a.builder->call(action_on(opcode, lane, a.bits), {a, b}, a.bits).as(a.lane);
}

Term commutative(Opcode of_tensors, Opcode with_scalar, const Term& a, const Term& b) {
  const auto [first, second] = commuted(a, b);
  const Lane lane = arithmetic_lane(first.lane);
  return second.is_scalar() ? one_source(with_scalar, lane, first, second)
                            : two_sources(of_tensors, lane, first, second);
}

Term bitwise(Opcode opcode, const Term& a, const Term& b) {
  const auto [first, second] = commuted(a, b);
  return two_sources(opcode, Lane::u16, first, second).as(a.builder != nullptr ? a.lane : b.lane);
}

Relation mirrored(Relation relation) {
  constexpr std::array kMirrors = {Relation::gt, Relation::lt, Relation::eq, Relation::ge,
                                   Relation::le};
  return kMirrors.at(static_cast<std::size_t>(relation));
}

Term plain_bits(const Mask& mask) { return mask.is_negated ? ~mask.bits : mask.bits; }

}  // namespace

Term Term::as(Lane other) const {
  Term result = *this;
  result.lane = other;
  return result;
}

Builder::Builder(std::span<const DType> inputs, Operands operands) : operands_(operands) {
  lowered_.inputs = static_cast<int>(inputs.size());
  for (const DType type : inputs) lowered_.values.push_back({8 * size_of(type)});
}

Term Builder::input(int index, Lane lane) {
  Term term = constant_bits(lane, 0);
  term.value = index;
  term.bits = lowered_.values[index].bits;
  return term;
}

Term Builder::constant(Lane lane, double number) {
  const auto real = static_cast<float>(number);
  if (lane == Lane::f32) return constant_bits(lane, std::bit_cast<std::uint32_t>(real));
  if (lane == Lane::f16) return constant_bits(lane, f32_to_f16(real));
  return constant_bits(lane, static_cast<std::uint32_t>(static_cast<std::int64_t>(number)));
}

Term Builder::constant_bits(Lane lane, std::uint32_t bits) {
  Term term;
  term.builder = this;
  term.lane = lane;
  term.bits = lane_bits(lane);
  term.constant = term.bits < 32 ? bits & 0xFFFFU : bits;
  return term;
}

Term Builder::uniform(Lane lane, int word) {
  Term term = constant_bits(lane, 0);
  term.uniform_word = word;
  return term;
}

Term Builder::tensor(const Term& term) {
  if (!term.is_scalar()) return term;
  const Lane lane = arithmetic_lane(term.lane);
  const Term result = call(action_on(Opcode::duplicate, lane, term.bits, term), {}, term.bits);
  const bool has_equal_bytes = term.is_constant() && term.constant >> 8 == (term.constant & 0xFFU);
  lowered_.values[result.value].is_tied = term.bits == 8 && !has_equal_bytes;
  return result.as(term.lane);
}

Term Builder::call(const Action& action, std::initializer_list<Term> sources, int result_bits) {
  VectorCall made = {action, kNoValue};
  // Only calls on single bits leave each byte of a word alone.
  bool is_tied = action.opcode != Opcode::bit_and && action.opcode != Opcode::bit_or &&
                 action.opcode != Opcode::bit_not && action.opcode != Opcode::cast;
  std::size_t place = 0;
  for (const Term& source : sources) {
    const int value = tensor(source).value;
    made.sources.at(place++) = value;
    is_tied = is_tied || lowered_.values[value].is_tied;
  }
  const Key key = {action.opcode, action.lane,         action.result_lane, action.mode,
                   action.bits,   action.uniform_word, action.constant,    made.sources};
  made.result = static_cast<int>(lowered_.values.size());
  const auto [found, is_new] = made_.emplace(key, made.result);
  if (is_new) {
    lowered_.values.push_back({result_bits, is_tied && result_bits == 8});
    lowered_.calls.push_back(made);
  }
  Term result = constant_bits(action.result_lane, 0);
  result.value = found->second;
  result.bits = result_bits;
  return result;
}

void Builder::untie(const Term& term) {
  if (!term.is_scalar()) lowered_.values[term.value].is_tied = false;
}

Lowered Builder::finish(std::span<const Term> outputs) {
  for (const Term& output : outputs) lowered_.outputs.push_back(tensor(output).value);
  std::vector<bool> is_needed(lowered_.values.size());
  for (const int output : lowered_.outputs) is_needed[output] = true;
  for (auto made = lowered_.calls.rbegin(); made != lowered_.calls.rend(); ++made) {
    for (const int source : made->sources) {
      if (source != kNoValue && is_needed[made->result]) is_needed[source] = true;
    }
  }
  Lowered kept;
  kept.inputs = lowered_.inputs;
  for (const Term& output : outputs) kept.output_bits.push_back(output.bits);
  std::vector<int> renamed(lowered_.values.size(), kNoValue);
  const auto keep = [&](int value) {
    kept.values.push_back(lowered_.values[value]);
    return renamed[value] = static_cast<int>(kept.values.size()) - 1;
  };
  for (int input = 0; input < kept.inputs; ++input) keep(input);
  for (VectorCall made : lowered_.calls) {
    if (!is_needed[made.result]) continue;
    for (int& source : made.sources) source = source == kNoValue ? kNoValue : renamed[source];
    made.result = keep(made.result);
    kept.calls.push_back(made);
  }
  for (const int output : lowered_.outputs) kept.outputs.push_back(renamed[output]);
  return kept;
}

Term operator+(const Term& a, const Term& b) {
  return commutative(Opcode::add, Opcode::adds, a, b);
}
Term operator*(const Term& a, const Term& b) {
  return commutative(Opcode::mul, Opcode::muls, a, b);
}
Term max(const Term& a, const Term& b) { return commutative(Opcode::max, Opcode::maxs, a, b); }
Term min(const Term& a, const Term& b) { return commutative(Opcode::min, Opcode::mins, a, b); }

Term operator-(const Term& a, const Term& b) {
  const Term second = beside(b, a);
  if (second.is_constant()) return a + -second;
  return two_sources(Opcode::sub, arithmetic_lane(second.lane), beside(a, b), second);
}

Term operator/(const Term& a, const Term& b) {
  const Term first = beside(a, b);
  return two_sources(Opcode::div, first.lane, first, beside(b, a));
}

Term operator-(const Term& a) {
  if (a.builder == nullptr) return -a.number;
  if (!a.is_constant()) return a * -1.0;
  const std::uint32_t sign = 1U << (lane_bits(a.lane) - 1);
  return beside(
      a.builder->constant_bits(a.lane, is_float(a.lane) ? a.constant ^ sign : 0U - a.constant), a);
}

Term operator&(const Term& a, const Term& b) { return bitwise(Opcode::bit_and, a, b); }
Term operator|(const Term& a, const Term& b) { return bitwise(Opcode::bit_or, a, b); }
Term operator~(const Term& a) { return one_source(Opcode::bit_not, Lane::u16, a); }

Term operator<<(const Term& a, const Term& count) {
  // The manual says that a signed lane keeps its sign.
  const Lane lane = lane_bits(a.lane) == 16 ? Lane::u16 : Lane::u32;
  return one_source(Opcode::shift_left, lane, a, beside(count, a));
}

Term operator>>(const Term& a, const Term& count) {
  return one_source(Opcode::shift_right, a.lane, a, beside(count, a));
}

Term abs(const Term& a) { return one_source(Opcode::abs, a.lane, a); }
Term exp(const Term& a) { return one_source(Opcode::exp, a.lane, a); }
Term ln(const Term& a) { return one_source(Opcode::ln, a.lane, a); }
Term sqrt(const Term& a) { return one_source(Opcode::sqrt, a.lane, a); }

Term cast(const Term& a, Lane to, Rounding rounding) {
  Action action = action_on(Opcode::cast, a.lane, lane_bits(a.lane));
  action.result_lane = to;
  action.mode = static_cast<std::uint8_t>(rounding);
  return a.builder->call(action, {a}, lane_bits(to));
}

Term axpy(const Term& a, const Term& b, const Term& scalar) {
  const Action action = action_on(Opcode::axpy, b.lane, b.bits, beside(scalar, b));
  return b.builder->call(action, {beside(a, b), b}, b.bits);
}

Term fused_mul_add(const Term& a, const Term& b, const Term& c) {
  const Action action = action_on(Opcode::fused_mul_add, a.lane, a.bits);
  return a.builder->call(action, {a, beside(b, a), beside(c, a)}, a.bits);
}

Mask compare(const Term& a, Relation relation, const Term& b) {
  const Term first = beside(a, b);
  const Term second = beside(b, a);
  if (first.is_scalar() && !second.is_scalar()) return compare(second, mirrored(relation), first);
  const Opcode opcode = second.is_scalar() ? Opcode::compare_scalar : Opcode::compare;
  Action action = action_on(opcode, arithmetic_lane(first.lane), first.bits, second);
  action.mode = static_cast<std::uint8_t>(relation);
  Builder& builder = *first.builder;
  const Term bits = second.is_scalar() ? builder.call(action, {first}, 1)
                                       : builder.call(action, {first, second}, 1);
  return {bits.as(Lane::u16)};
}

Mask operator&(const Mask& a, const Mask& b) {
  if (a.is_negated && b.is_negated) return {a.bits | b.bits, true};
  return {plain_bits(a) & plain_bits(b)};
}

Mask operator|(const Mask& a, const Mask& b) { return ~(~a & ~b); }

Term select(const Mask& mask, const Term& yes, const Term& no) {
  if (mask.is_negated) return select(~mask, no, yes);
  Builder& builder = *mask.bits.builder;
  const bool are_plain = yes.builder == nullptr && no.builder == nullptr;
  const Term first = are_plain ? builder.constant(Lane::f32, yes.number) : beside(yes, no);
  const Term second = beside(no, first);
  const Lane lane = first.bits == 16 ? Lane::f16 : Lane::f32;
  if (!second.is_scalar() || builder.has_registers()) {
    // Turning the bits over is far less work than a tensor full of one number.
    if (first.is_scalar() && !builder.has_registers()) return select({~mask.bits}, second, first);
    const Action action = action_on(Opcode::select, lane, first.bits);
    return builder.call(action, {mask.bits, first, second}, first.bits).as(first.lane);
  }
  const Action action = action_on(Opcode::select_scalar, lane, first.bits, second);
  return builder.call(action, {mask.bits, first}, first.bits).as(first.lane);
}

}  // namespace tilecast::ascend::lowering
