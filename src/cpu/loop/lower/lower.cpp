#include "cpu/loop/lower.h"

#include <vector>

#include "core/float_mode.h"
#include "cpu/loop/lower/steps.h"

namespace tilecast::cpu {
namespace lowering {
namespace {

using formula::kNoStep;
using formula::Program;
using formula::Step;

Value operation(Primitive primitive, const Item& a, const Item& b) {
  if (primitive == Primitive::greater) return operation(Primitive::less, b, a);
  if (primitive == Primitive::greater_equal) return operation(Primitive::less_equal, b, a);
  if (kind_of(a.type) == Kind::floating) return float_step(primitive, a, b);
  if (primitive >= Primitive::isnan && primitive <= Primitive::isfinite) {
    return a.value.builder->number(Lane::i8, primitive == Primitive::isfinite ? 1 : 0);
  }
  if (a.type == DType::boolean) return bool_step(primitive, a.value, b.value);
  return integer_step(primitive, a, b);
}

Value clip(const Item& a, const Item& low, const Item& high) {
  const Range range = range_of({Primitive::maximum, a.type}, {a.range, low.range}, a.type);
  return operation(Primitive::minimum, {a.type, range, operation(Primitive::maximum, a, low)},
                   high);
}

Item where(Value condition, const Item& yes, const Item& no, const Range& range) {
  if (yes.type == DType::boolean) {
    return {yes.type, range, choose_bool(condition, yes.value, no.value)};
  }
  return from_stored(choose(condition, to_stored(yes), to_stored(no)), yes.type, range);
}

class Lowering {
 public:
  Lowering(const Program& program, std::uint64_t held) : program_(program), held_(held) {}

  Code run() {
    items_.reserve(program_.steps.size());
    for (const Step& step : program_.steps) {
      items_.push_back(step.operands[0] == kNoStep ? leaf(step) : computed(step));
    }
    std::vector<Value> outputs;
    for (const int output : program_.outputs) outputs.push_back(to_stored(items_[output]));
    return builder_.finish(outputs);
  }

 private:
  Item leaf(const Step& step) {
    return from_stored(bits_of_leaf(step), step.type, range_of(step, {}, step.type));
  }

  Value bits_of_leaf(const Step& step) {
    const Lane lane = lane_of(step.type);
    if (step.primitive == Primitive::constant) {
      return builder_.bits(lane, std::bit_cast<std::uint64_t>(step.value));
    }
    const auto index = static_cast<std::uint64_t>(step.index);
    if (step.primitive == Primitive::uniform) return builder_.emit(Op::uniform, lane, {}, index);
    const Op op = (held_ >> index & 1) != 0 ? Op::hold : Op::load;
    return builder_.emit(op, lane, {}, program_.outputs.size() + index);
  }

  Item computed(const Step& step) {
    const Item& a = items_[step.operands[0]];
    const Item& b = step.operands[1] == kNoStep ? a : items_[step.operands[1]];
    const Item& c = step.operands[2] == kNoStep ? a : items_[step.operands[2]];
    const Range range = range_of(step, {a.range, b.range, c.range}, a.type);
    switch (step.primitive) {
      case Primitive::cast:
        return cast(a, step.type, range, rounder_);
      case Primitive::where:
        return where(a.value, b, c, range);
      case Primitive::clip:
        return {step.type, range, clip(a, b, c)};
      default:
        return {step.type, range, operation(step.primitive, a, b)};
    }
  }

  const Program& program_;
  std::uint64_t held_;
  Builder builder_;
  Bf16Rounder rounder_;
  std::vector<Item> items_;  ///< Of each step so far.
};

}  // namespace
}  // namespace lowering

Code lower(const formula::Program& program, std::uint64_t held) {
  const IeeeMode mode;  // Constants are worked out here.
  return lowering::Lowering(program, held).run();
}

}  // namespace tilecast::cpu
