#include "cpu/native/random_code.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace tilecast::cpu {
namespace {

using enum Lane;

using Lanes = std::vector<Lane>;

void add_same_lane(std::vector<Overload>& all, const std::vector<Op>& ops, const Lanes& lanes,
                   int operands) {
  for (const Op op : ops) {
    for (const Lane lane : lanes) all.push_back({op, lane, Lanes(operands, lane)});
  }
}

void add_conversions(std::vector<Overload>& all, Lane from) {
  const int bytes = bytes_of(from);
  for (const Lane to : {i8, i16, i32, i64, f32, f64, mask8, mask16, mask32, mask64}) {
    if (to != from && !is_mask(to) && bytes_of(to) == bytes) {
      all.push_back({Op::reinterpret, to, {from}});
    }
    if (is_float(from) || is_float(to) || is_mask(from) != is_mask(to)) continue;
    if (bytes_of(to) < bytes) all.push_back({Op::truncate, to, {from}});
    if (bytes_of(to) > bytes) all.push_back({Op::sign_extend, to, {from}});
    if (bytes_of(to) > bytes && !is_mask(to)) all.push_back({Op::zero_extend, to, {from}});
  }
}

std::vector<Overload> list_overloads() {
  using enum Op;
  const Lanes numbers = {i8, i16, i32, i64, f32, f64};
  const Lanes every = {i8, i16, i32, i64, f32, f64, mask8, mask16, mask32, mask64};
  std::vector<Overload> all = {
      {widen_high, i32, {i16}}, {narrow_high, i16, {i32}}, {to_float, f32, {i32}},
      {to_float, f64, {i32}},   {to_float, f32, {f64}},    {to_float, f64, {f32}},
      {to_integer, i32, {f32}}, {to_integer, i32, {f64}},  {from_half, f32, {i16}},
      {to_half, i16, {f32}},    {lookup, f32, {i32}}};
  add_same_lane(all, {add, subtract, multiply, Op::minimum, Op::maximum}, numbers, 2);
  add_same_lane(all, {minimum_unsigned, maximum_unsigned}, {i8, i16, i32, i64}, 2);
  add_same_lane(all, {shift_left, shift_right, shift_right_signed}, {i8, i16, i32, i64}, 1);
  add_same_lane(all, {shift_left_by, shift_right_by, shift_right_signed_by}, {i32, i64}, 2);
  add_same_lane(all, {round_high}, {i32}, 1);
  add_same_lane(all, {divide}, {f32, f64}, 2);
  add_same_lane(all, {sqrt, round, floor, ceil, trunc}, {f32, f64}, 1);
  add_same_lane(all, {Op::multiply_add, multiply_subtract, negated_multiply_add}, {f32, f64}, 3);
  add_same_lane(all, {bit_and, bit_or, bit_xor, and_not}, every, 2);
  add_same_lane(all, {bit_not}, every, 1);
  for (const Lane lane : every) add_conversions(all, lane);
  for (const Lane lane : numbers) {
    const Lane mask = mask_lane(bytes_of(lane));
    for (const Op op : {equal, not_equal, less, less_equal})
      all.push_back({op, mask, {lane, lane}});
    all.push_back({Op::select, lane, {mask, lane, lane}});
    for (const Lane c : {lane, i16, f64}) all.push_back({call, lane, {mask, lane, c, lane}});
  }
  return all;
}

/// Two NaNs that meet may leave either's bits, so they are replaced before the bits count.
Value without_nan(Value value) {
  return is_float(value.lane) ? select(value != value, 77.0, value) : value;
}

bool shows_bits(Op op) {
  return (op >= Op::bit_and && op <= Op::bit_not) || op == Op::reinterpret || op == Op::to_half ||
         op == Op::call;
}

Value as_integer(Value value, int bytes) {
  const Value bits = reinterpret(integer_lane(bytes_of(value.lane)), without_nan(value));
  if (bytes >= bytes_of(bits.lane)) return convert(Op::zero_extend, integer_lane(bytes), bits);
  const int half = bytes_of(bits.lane) / 2;
  const Value folded = bits + shift(Op::shift_right, bits, 8 * half);
  return as_integer(convert(Op::truncate, integer_lane(half), folded), bytes);
}

std::uint64_t mix(std::uint64_t b, std::uint64_t c) { return Random(b * 3 + c).bits(); }

}  // namespace

const std::vector<Overload>& all_overloads() {
  static const std::vector<Overload> all = list_overloads();
  return all;
}

std::uint64_t random_bits(Random& random, Lane lane) {
  const std::uint64_t bits = random.bits();
  const std::uint64_t choice = random.bits() % 8;
  if (choice < 3) return bits;
  if (!is_float(lane)) {
    const std::uint64_t sign = std::uint64_t{1} << (8 * bytes_of(lane) - 1);
    return (choice == 3 ? sign : 0) + bits % 5 - 2;
  }
  using Limits = std::numeric_limits<double>;
  constexpr std::array kSpecial = {0.0,
                                   -0.0,
                                   1.0,
                                   0x1p31,
                                   -0x1p31,
                                   Limits::infinity(),
                                   -Limits::infinity(),
                                   Limits::quiet_NaN()};
  const double value =
      choice == 3 ? kSpecial[bits % kSpecial.size()] : (static_cast<double>(bits % 81) - 40) / 4;
  return lane == f64 ? std::bit_cast<std::uint64_t>(value)
                     : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

Value RandomCode::leaf(Lane lane) {
  const int bytes = bytes_of(lane);
  if (is_mask(lane)) {
    const Value a = leaf(integer_lane(bytes));
    const Value b = leaf(integer_lane(bytes));
    return random_.chance(50) ? a < b : a <= b;
  }
  const bool is_steady = random_.chance(steady_share_);
  if (inputs_ == most_inputs_ || (is_steady && random_.chance(60))) {
    if (random_.chance(50)) return builder_.bits(lane, random_bits(random_, lane));
    return builder_.emit(Op::uniform, lane, {}, random_.bits() % kUniformCount);
  }
  if (bytes > widest_stream_) {
    const Value half = leaf(integer_lane(bytes / 2));
    return reinterpret(
        lane, convert(bytes == 4 ? Op::widen_high : Op::sign_extend, integer_lane(bytes), half));
  }
  if (is_steady) held_ |= std::uint64_t{1} << inputs_;
  return builder_.emit(is_steady ? Op::hold : Op::load, lane, {}, outputs_ + inputs_++);
}

Value RandomCode::operand(Lane lane, bool fresh) {
  for (std::size_t tries = 0; !fresh && tries < 4 * values_.size(); ++tries) {
    const Value value = random_.pick(values_);
    if (value.lane != lane) continue;
    if (random_.chance(15)) break;
    std::erase_if(unused_, [&](Value other) { return other.id == value.id; });
    return value;
  }
  return values_.emplace_back(leaf(lane));
}

void RandomCode::add(const Overload& overload, bool fresh) {
  const auto& [op, lane, lanes] = overload;
  std::vector<Value> in;
  for (const Lane each : lanes) {
    const Value value = operand(each, fresh);
    in.push_back(shows_bits(op) ? without_nan(value) : value);
  }
  const int bits = 8 * bytes_of(lane);
  if (op >= Op::shift_left_by && op <= Op::shift_right_signed_by) in[1] = in[1] & (bits - 1);
  const bool has_count = op >= Op::shift_left && op <= Op::shift_right_signed;
  const Value result = op == Op::lookup ? builder_.lookup({3, 1, 4, 15, 9, 2, 6, 5}, in[0])
                       : op == Op::call ? builder_.call(mix, in[0], in[1], in[2], in[3])
                       : in.size() == 1
                           ? builder_.emit(op, lane, {in[0]}, has_count ? random_.bits() % bits : 0)
                       : in.size() == 2 ? builder_.emit(op, lane, {in[0], in[1]})
                                        : builder_.emit(op, lane, {in[0], in[1], in[2]});
  values_.push_back(result);
  unused_.push_back(result);
}

Code RandomCode::finish() {
  while (std::ssize(unused_) < outputs_) unused_.push_back(random_.pick(values_));
  std::vector<Value> outputs;
  for (int i = 0; i < std::ssize(unused_); ++i) {
    const Value value = unused_[unused_.size() - 1 - i];
    if (i < outputs_) {
      outputs.push_back(as_integer(value, std::min(widest_stream_, bytes_of(value.lane))));
    } else {
      Value& sum = outputs[i % outputs_];
      sum = sum + as_integer(value, bytes_of(sum.lane));
    }
  }
  return builder_.finish(outputs);
}

}  // namespace tilecast::cpu
