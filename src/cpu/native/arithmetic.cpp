#include "cpu/native/arithmetic.h"

#include <stdexcept>

namespace tilecast::cpu::native {
namespace {

using enum Mnemonic;

/// By lane: i8, i16, i32, i64, f32, f64.
using Family = std::array<Mnemonic, 6>;

constexpr Family kAdd = {vpaddb, vpaddw, vpaddd, vpaddq, vaddps, vaddpd};
constexpr Family kSubtract = {vpsubb, vpsubw, vpsubd, vpsubq, vsubps, vsubpd};
constexpr Family kMultiply = {vpmullw, vpmullw, vpmulld, vpmullq, vmulps, vmulpd};
constexpr Family kMinimum = {vpminsb, vpminsw, vpminsd, vpminsq, vminps, vminpd};
constexpr Family kMaximum = {vpmaxsb, vpmaxsw, vpmaxsd, vpmaxsq, vmaxps, vmaxpd};
constexpr Family kMinimumUnsigned = {vpminub, vpminuw, vpminud, vpminuq};
constexpr Family kMaximumUnsigned = {vpmaxub, vpmaxuw, vpmaxud, vpmaxuq};
constexpr Family kShiftLeft = {vpsllw, vpsllw, vpslld, vpsllq};
constexpr Family kShiftRight = {vpsrlw, vpsrlw, vpsrld, vpsrlq};
constexpr Family kShiftRightSigned = {vpsraw, vpsraw, vpsrad, vpsraq};
constexpr Family kEqual = {vpcmpeqb, vpcmpeqw, vpcmpeqd, vpcmpeqq};
constexpr Family kGreater = {vpcmpgtb, vpcmpgtw, vpcmpgtd, vpcmpgtq};

// The immediates of vcmpps and vroundps.
enum Predicate {
  equal_quietly = 0,
  not_equal_quietly = 4,
  less_quietly = 17,
  at_most_quietly = 18
};
enum Rounding { to_even = 8, downwards, upwards, towards_zero };

class Arithmetic {
 public:
  Arithmetic(Graph& graph, const Operation& operation)
      : graph_(graph),
        lane_(operation.lane),
        bytes_(bytes_of(lane_)),
        a_(operation.operands[0]),
        b_(operation.operands[1]),
        c_(operation.operands[2]),
        count_(operation.immediate),
        commutes_(!is_float(lane_) || operation.floats_commute) {}

  NodeId compute(Op op) {
    switch (op) {
      case Op::add:
        return either_order(pick(kAdd));
      case Op::subtract:
        return graph_.binary(pick(kSubtract), a_, b_);
      case Op::multiply:
        return multiply();
      case Op::minimum:
        return extreme(kMinimum, a_, b_, false);
      case Op::maximum:
        return extreme(kMaximum, b_, a_, false);
      case Op::minimum_unsigned:
        return extreme(kMinimumUnsigned, a_, b_, true);
      case Op::maximum_unsigned:
        return extreme(kMaximumUnsigned, b_, a_, true);
      case Op::shift_left:
        return shift(kShiftLeft, 0xFF << (count_ & 7));
      case Op::shift_right:
        return shift(kShiftRight, 0xFF >> (count_ & 7));
      case Op::shift_right_signed:
        return shift_right_signed();
      case Op::shift_left_by:
        return graph_.binary(pick(vpsllvd, vpsllvq), a_, b_);
      case Op::shift_right_by:
        return graph_.binary(pick(vpsrlvd, vpsrlvq), a_, b_);
      case Op::shift_right_signed_by:
        return shift_right_signed_by();
      case Op::round_high:
        return round_high();
      case Op::divide:
        return graph_.binary(pick(vdivps, vdivpd), a_, b_);
      case Op::sqrt:
        return graph_.unary(pick(vsqrtps, vsqrtpd), a_);
      case Op::multiply_add:
        return fused(vfmadd);
      case Op::multiply_subtract:
        return fused(vfmsub);
      case Op::negated_multiply_add:
        return fused(vfnmadd);
      case Op::round:
        return round(to_even);
      case Op::floor:
        return round(downwards);
      case Op::ceil:
        return round(upwards);
      case Op::trunc:
        return round(towards_zero);
      case Op::bit_and:
        return graph_.commutative(vandps, a_, b_);
      case Op::bit_or:
        return graph_.commutative(vorps, a_, b_);
      case Op::bit_xor:
        return graph_.commutative(vxorps, a_, b_);
      case Op::and_not:
        return and_not();
      case Op::bit_not:
        return invert(graph_, a_);
      case Op::equal:
        return equal();
      case Op::not_equal:
        return graph_.commutative(float_compare(), a_, b_, not_equal_quietly);
      case Op::less:
        return less();
      case Op::less_equal:
        return graph_.binary(float_compare(), a_, b_, at_most_quietly);
      case Op::select:
        return select(a_, b_, c_);
      default:
        throw std::logic_error("not an operation on one register");
    }
  }

 private:
  Mnemonic pick(const Family& family) const { return family[static_cast<std::size_t>(lane_)]; }
  Mnemonic pick(Mnemonic narrow, Mnemonic wide) const { return bytes_ == 8 ? wide : narrow; }
  Mnemonic float_compare() const { return pick(vcmpps, vcmppd); }

  /// AVX2 has few instructions for i64.
  bool lacks_instruction() const { return lane_ == Lane::i64 && !graph_.is_avx512(); }

  std::uint64_t sign_bit() const { return std::uint64_t{1} << (8 * bytes_ - 1); }
  NodeId splat(std::uint64_t bits) { return graph_.splat(bytes_, bits); }

  NodeId either_order(Mnemonic mnemonic) {
    return commutes_ ? graph_.commutative(mnemonic, a_, b_) : graph_.binary(mnemonic, a_, b_);
  }

  NodeId multiply() {
    if (lane_ == Lane::i8) return multiply_bytes();
    return lacks_instruction() ? multiply_by_halves() : either_order(pick(kMultiply));
  }

  NodeId multiply_bytes() {
    const NodeId even = graph_.commutative(vpmullw, a_, b_);
    const NodeId low = graph_.commutative(vandps, even, graph_.splat(2, 0x00FF));
    const NodeId a_odd = graph_.with_immediate(vpsrlw, a_, 8);
    const NodeId b_odd = graph_.commutative(vandps, b_, graph_.splat(2, 0xFF00));
    return graph_.commutative(vorps, low, graph_.commutative(vpmullw, a_odd, b_odd));
  }

  NodeId multiply_by_halves() {
    const NodeId first = graph_.commutative(vpmuludq, graph_.with_immediate(vpsrlq, a_, 32), b_);
    const NodeId second = graph_.commutative(vpmuludq, graph_.with_immediate(vpsrlq, b_, 32), a_);
    const NodeId high =
        graph_.with_immediate(vpsllq, graph_.commutative(vpaddq, first, second), 32);
    return graph_.commutative(vpaddq, high, graph_.commutative(vpmuludq, a_, b_));
  }

  /// left < right ? a : b
  NodeId extreme(const Family& family, NodeId left, NodeId right, bool is_unsigned) {
    if (is_float(lane_)) return graph_.binary(pick(family), a_, b_);
    if (!lacks_instruction()) return graph_.commutative(pick(family), a_, b_);
    if (is_unsigned) {
      left = graph_.commutative(vxorps, left, splat(sign_bit()));
      right = graph_.commutative(vxorps, right, splat(sign_bit()));
    }
    return select(graph_.binary(vpcmpgtq, right, left), a_, b_);
  }

  /// Bytes are shifted in pairs, and keep only `own_bits`.
  NodeId shift(const Family& family, int own_bits) {
    const NodeId shifted = graph_.with_immediate(pick(family), a_, count_);
    return lane_ == Lane::i8 ? graph_.commutative(vandps, shifted, splat(own_bits)) : shifted;
  }

  /// Copies the bit `sign` of `value` into the zeros above it.
  NodeId spread_sign(NodeId value, NodeId sign) {
    return graph_.binary(pick(kSubtract), graph_.commutative(vxorps, value, sign), sign);
  }

  NodeId shift_right_signed() {
    if (lane_ != Lane::i8 && !lacks_instruction()) return shift(kShiftRightSigned, 0);
    const NodeId shifted = compute(Op::shift_right);
    return spread_sign(shifted, splat(sign_bit() >> count_));
  }

  NodeId shift_right_signed_by() {
    if (!lacks_instruction()) return graph_.binary(pick(vpsravd, vpsravq), a_, b_);
    const NodeId shifted = compute(Op::shift_right_by);
    return spread_sign(shifted, graph_.binary(vpsrlvq, splat(sign_bit()), b_));
  }

  NodeId round_high() {
    const NodeId odd = graph_.commutative(vandps, graph_.with_immediate(vpsrld, a_, 16), splat(1));
    return graph_.commutative(vpaddd, graph_.commutative(vpaddd, a_, splat(0x7FFF)), odd);
  }

  NodeId fused(Mnemonic mnemonic) {
    return graph_.add({.mnemonic = mnemonic,
                       .form = Form::fused,
                       .operands = {a_, b_, c_, kNoNode},
                       .bytes = bytes_,
                       .commutes = commutes_});
  }

  NodeId round(Rounding rounding) {
    return graph_.with_immediate(
        graph_.is_avx512() ? pick(vrndscaleps, vrndscalepd) : pick(vroundps, vroundpd), a_,
        rounding);
  }

  /// Only the second operand can be in memory, where constants are.
  NodeId and_not() {
    if (graph_[a_].form != Form::constant) return graph_.binary(vandnps, a_, b_);
    return graph_.commutative(vandps, b_, invert(graph_, a_));
  }

  NodeId equal() {
    return is_float(lane_) ? graph_.commutative(float_compare(), a_, b_, equal_quietly)
                           : graph_.commutative(pick(kEqual), a_, b_);
  }

  NodeId less() {
    return is_float(lane_) ? graph_.binary(float_compare(), a_, b_, less_quietly)
                           : graph_.binary(pick(kGreater), b_, a_);
  }

  NodeId select(NodeId mask, NodeId yes, NodeId no) {
    if (graph_.is_zero(no)) return graph_.commutative(vandps, mask, yes);
    if (graph_.is_zero(yes)) return graph_.binary(vandnps, mask, no);
    return graph_.add({.mnemonic = blend,
                       .form = Form::binary,
                       .operands = {no, yes, mask, kNoNode},
                       .bytes = bytes_});
  }

  Graph& graph_;
  Lane lane_;
  int bytes_;
  NodeId a_, b_, c_;
  int count_;
  bool commutes_;
};

}  // namespace

NodeId compute(Graph& graph, const Operation& operation) {
  return Arithmetic(graph, operation).compute(operation.op);
}

NodeId invert(Graph& graph, NodeId a) {
  if (graph[a].form != Form::constant) return graph.commutative(vxorps, a, graph.splat(1, 0xFF));
  const auto first = graph.pool().begin() + graph[a].place.offset;
  std::vector<std::byte> bytes(first, first + graph.vector_bytes());
  for (std::byte& byte : bytes) byte = ~byte;
  return graph.repeat(bytes);
}

}  // namespace tilecast::cpu::native
