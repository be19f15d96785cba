#include "cpu/native/selector.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cpu/native/arithmetic.h"
#include "cpu/native/resizer.h"

namespace tilecast::cpu::native {
namespace {

using enum Mnemonic;

struct Vectors {
  Parts parts;  ///< Only one if the value does not vary along a row.
  /// The parts hold the opposite of this mask. x86 has no "not equal" for integers and no "not",
  /// and a select needs neither.
  bool inverted = false;
};

bool is_number(const Instruction& instruction) {
  if (instruction.op != Op::constant) return false;
  return instruction.lane == Lane::f32
             ? !std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(instruction.immediate)))
             : !std::isnan(std::bit_cast<double>(instruction.immediate));
}

class Selector {
 public:
  Selector(Graph& graph, const Code& code, const RowPlan& plan, std::vector<Vectors>& values,
           Pass pass, bool even_odd)
      : graph_(graph),
        code_(code),
        plan_(plan),
        values_(values),
        pass_(pass),
        resizer_(graph, pass.elements, even_odd) {}

  Vectors select(const Instruction& instruction) {
    const int bytes = bytes_of(instruction.lane);
    const auto index = static_cast<int>(instruction.immediate);
    const int a = instruction.operands[0];
    switch (instruction.op) {
      case Op::load:
        return {load(index, bytes)};
      case Op::hold:
        return {{broadcast_from({Place::Kind::row_start, index}, bytes)}};
      case Op::uniform:
        return {{broadcast_from({Place::Kind::uniform, index}, bytes)}};
      case Op::constant:
        return {{graph_.splat(bytes, instruction.immediate)}};
      case Op::reinterpret:
        return {plain(a)};
      case Op::zero_extend:
        return {resizer_.extend(plain(a), width(a), bytes, false)};
      case Op::sign_extend:
        return {resizer_.extend(raw(a), width(a), bytes, true), inverted(a)};
      case Op::truncate:
        return {resizer_.truncate(raw(a), width(a), bytes, is_mask(lane(a))), inverted(a)};
      case Op::widen_high:
        return {resizer_.widen_high(plain(a))};
      case Op::narrow_high:
        return {resizer_.narrow_high(plain(a))};
      case Op::from_half:
        return {resizer_.widen(vcvtph2ps, plain(a), 2, 4)};
      case Op::to_half:
        return {resizer_.halve(vcvtps2ph, plain(a))};
      case Op::to_float:
        return {to_float(a, instruction.lane)};
      case Op::to_integer:
        return {width(a) == 8 ? resizer_.halve(vcvttpd2dq, plain(a)) : each(vcvttps2dq, a)};
      case Op::lookup:
        return {lookup(code_.tables[index], a)};
      case Op::call:
        return {call_function(instruction)};
      default:
        return same_width(instruction);
    }
  }

  void store(int stream, int value) {
    const Parts parts = plain(value);
    const int total = pass_.elements * width(value);
    if (pass_.kind == Pass::Kind::overlapped) {
      const int half = total / 2;
      const NodeId second = slice(graph_, parts[0], half, half);
      graph_.work_on(pass_.elements - 1);
      store(parts[0], {Place::Kind::cursor, stream}, half);
      store(second, {Place::Kind::row_end, stream, -half}, half);
    } else {
      const int bytes = std::min(total, graph_.vector_bytes());
      // A line that is only partly written holds up one of the CPU's few buffers.
      const int together = plan_.streaming ? kLineBytes : bytes;
      for (int i = 0; i < std::ssize(parts); ++i) {
        graph_.work_on((i * bytes / together + 1) * together / width(value) - 1);
        store(parts[i], {Place::Kind::cursor, stream, i * bytes}, bytes);
      }
    }
    graph_.work_on(0);
  }

 private:
  Lane lane(int value) const { return code_.instructions[value].lane; }
  int width(int value) const { return bytes_of(lane(value)); }
  bool inverted(int value) const { return values_[value].inverted; }

  Parts raw(int value) const {
    const Parts& parts = values_[value].parts;
    return plan_.varies[value] ? parts : Parts(resizer_.part_count(width(value)), parts[0]);
  }

  Parts plain(int value) {
    Parts parts = raw(value);
    if (inverted(value)) {
      for (NodeId& part : parts) part = invert(graph_, part);
    }
    return parts;
  }

  NodeId broadcast_from(Place place, int bytes) {
    return graph_.add(
        {.mnemonic = broadcast, .form = Form::broadcast, .bytes = bytes, .place = place});
  }

  NodeId load(Place place, int bytes) {
    return graph_.add({.mnemonic = move, .form = Form::load, .bytes = bytes, .place = place});
  }

  Parts load(int stream, int lane_bytes) {
    const int total = pass_.elements * lane_bytes;
    if (pass_.kind == Pass::Kind::overlapped) {
      const NodeId first = load({Place::Kind::cursor, stream}, total / 2);
      const NodeId second = load({Place::Kind::row_end, stream, -total / 2}, total / 2);
      return {join(graph_, first, second, total / 2)};
    }
    const int bytes = std::min(total, graph_.vector_bytes());
    Parts parts;
    for (int offset = 0; offset < total; offset += bytes) {
      graph_.work_on(offset / lane_bytes);
      parts.push_back(load({Place::Kind::cursor, stream, offset}, bytes));
    }
    graph_.work_on(0);
    return parts;
  }

  void store(NodeId part, Place place, int bytes) {
    graph_.add({.mnemonic = plan_.streaming ? stream_out : move,
                .form = Form::store,
                .operands = {part, kNoNode, kNoNode, kNoNode},
                .bytes = bytes,
                .place = place});
  }

  Parts each(Mnemonic mnemonic, int value) {
    Parts parts = plain(value);
    for (NodeId& part : parts) part = graph_.unary(mnemonic, part);
    return parts;
  }

  Parts to_float(int value, Lane to) {
    if (lane(value) == Lane::f64) return resizer_.halve(vcvtpd2ps, plain(value));
    if (to == Lane::f32) return each(vcvtdq2ps, value);
    return resizer_.widen(lane(value) == Lane::f32 ? vcvtps2pd : vcvtdq2pd, plain(value), 4, 8);
  }

  Parts lookup(const Table& table, int index) {
    const NodeId entries = graph_.repeat(std::as_bytes(std::span(table)));
    Parts parts = plain(index);
    for (NodeId& part : parts) part = graph_.binary(vpermps, part, entries);
    return parts;
  }

  /// All operands are brought to the widest of their lanes.
  Parts call_function(const Instruction& instruction) {
    int bytes = 1;
    for (const int operand : instruction.operands) bytes = std::max(bytes, width(operand));
    std::array<Parts, 4> operands;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      const int operand = instruction.operands[k];
      operands[k] = resizer_.extend(plain(operand), width(operand), bytes, k == 0);
    }
    Parts parts(operands[0].size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] =
          graph_.add({.mnemonic = call,
                      .form = Form::call,
                      .operands = {operands[0][i], operands[1][i], operands[2][i], operands[3][i]},
                      .immediate = static_cast<int>(instruction.immediate),
                      .bytes = bytes,
                      .lanes = std::min(pass_.elements, graph_.vector_bytes() / bytes)});
    }
    return resizer_.truncate(parts, bytes, bytes_of(instruction.lane), false);
  }

  Parts apply(Operation operation, const Parts& a, const Parts& b = {}, const Parts& c = {}) {
    Parts parts(a.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      operation.operands = {a[i], b.empty() ? kNoNode : b[i], c.empty() ? kNoNode : c[i], kNoNode};
      parts[i] = compute(graph_, operation);
    }
    return parts;
  }

  Vectors same_width(const Instruction& instruction) {
    const Op op = instruction.op;
    auto [a, b, c, unused] = instruction.operands;
    if (op == Op::select) {
      if (inverted(a)) std::swap(b, c);
      return {apply({op, lane(a)}, raw(a), plain(b), plain(c))};
    }
    if (is_mask(lane(a))) return logic(op, a, b);
    if (!is_float(lane(a))) {
      if (op == Op::not_equal) return {apply({Op::equal, lane(a)}, plain(a), plain(b)), true};
      if (op == Op::less_equal) return {apply({Op::less, lane(a)}, plain(b), plain(a)), true};
    }
    Operation operation = {op, lane(a)};
    operation.immediate = static_cast<int>(instruction.immediate);
    if (b == kNoValue) return {apply(operation, plain(a))};
    operation.floats_commute = is_number(code_.instructions[a]) || is_number(code_.instructions[b]);
    if (c == kNoValue) return {apply(operation, plain(a), plain(b))};
    // With c in memory, the result can only replace b. In a polynomial, the newer factor is the one
    // that is not needed again. The choice is the same for every pass and kind of loop.
    if (code_.instructions[c].op == Op::constant && a > b) std::swap(a, b);
    return {apply(operation, plain(a), plain(b), plain(c))};
  }

  Vectors logic(Op op, int a, int b) {
    const Lane mask = lane(a);
    if (op == Op::bit_not) return {raw(a), !inverted(a)};
    if (op == Op::bit_xor) return {apply({op, mask}, raw(a), raw(b)), inverted(a) != inverted(b)};
    // a | b is ~(~a & ~b).
    const bool is_or = op == Op::bit_or;
    const bool not_a = inverted(a) != (op != Op::bit_and);
    const bool not_b = inverted(b) != is_or;
    if (not_a && not_b) return {apply({Op::bit_or, mask}, raw(a), raw(b)), !is_or};
    if (not_b) return {apply({Op::and_not, mask}, raw(b), raw(a)), is_or};
    return {apply({not_a ? Op::and_not : Op::bit_and, mask}, raw(a), raw(b)), is_or};
  }

  Graph& graph_;
  const Code& code_;
  const RowPlan& plan_;
  std::vector<Vectors>& values_;
  Pass pass_;
  Resizer resizer_;
};

}  // namespace

std::vector<NodeRange> select_instructions(Graph& graph, const Code& code, const RowPlan& plan) {
  std::vector<Vectors> values(code.instructions.size());

  // With this many elements even bytes fill a register, and the first part stands for all.
  Selector steady(graph, code, plan, values, {Pass::Kind::once, graph.vector_bytes()}, false);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (plan.varies[i]) continue;
    values[i] = steady.select(code.instructions[i]);
    values[i].parts.resize(1);
  }

  std::vector<NodeRange> ranges;
  for (const Pass& pass : plan.passes) {
    const NodeId begin = graph.size();
    const bool even_odd = plan.suits_even_odd && 2 * pass.elements >= graph.vector_bytes();
    Selector selector(graph, code, plan, values, pass, even_odd);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (plan.varies[i]) values[i] = selector.select(code.instructions[i]);
    }
    for (int i = 0; i < std::ssize(code.outputs); ++i) selector.store(i, code.outputs[i]);
    ranges.push_back({begin, graph.size()});
  }
  return ranges;
}

}  // namespace tilecast::cpu::native
