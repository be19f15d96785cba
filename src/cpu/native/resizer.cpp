#include "cpu/native/resizer.h"

#include <algorithm>
#include <bit>

namespace tilecast::cpu::native {
namespace {

using enum Mnemonic;

constexpr int kEvenWordsOfBoth = 0b10'00'10'00;     // For vshufps.
constexpr int kSwapMiddleQuarters = 0b11'01'10'00;  // For vpermq.
constexpr int kOddLanes = 0b1010'1010;              // For vpblendw.
constexpr std::uint32_t kHighHalf = 0xFFFF0000;

Mnemonic extension(int from, int to, bool is_signed) {
  constexpr std::array kZero = {vpmovzxbw, vpmovzxbd, vpmovzxbq, vpmovzxwd, vpmovzxwq, vpmovzxdq};
  constexpr std::array kSign = {vpmovsxbw, vpmovsxbd, vpmovsxbq, vpmovsxwd, vpmovsxwq, vpmovsxdq};
  const int index = from == 1 ? to / 4 : from == 2 ? 3 + to / 8 : 5;
  return is_signed ? kSign[index] : kZero[index];
}

/// Combines neighbours. A lone part is combined with itself.
template <class Combine>
Parts in_pairs(const Parts& parts, Combine combine) {
  Parts result;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    result.push_back(combine(parts[i], parts[std::min(i + 1, parts.size() - 1)]));
  }
  return result;
}

}  // namespace

NodeId slice(Graph& graph, NodeId whole, int offset, int bytes) {
  Node node = graph[whole];
  if (node.form == Form::load) {
    node.place.offset += offset;
    node.bytes = std::min(node.bytes, bytes);
    return graph.add(node);
  }
  if (node.mnemonic == insert && offset + bytes <= 2 * node.bytes && bytes <= node.bytes) {
    return slice(graph, node.operands[offset / node.bytes], offset % node.bytes, bytes);
  }
  const int piece = std::max(bytes, kPieceBytes);
  if (offset >= piece) {
    whole = graph.add(
        {extract, Form::registers, {whole, kNoNode, kNoNode, kNoNode}, offset / piece, piece});
  }
  return offset % piece == 0 ? whole : graph.with_immediate(vpsrldq, whole, offset % piece);
}

NodeId join(Graph& graph, NodeId first, NodeId second, int bytes) {
  if (bytes >= kPieceBytes) {
    return graph.add({insert, Form::binary, {first, second, kNoNode, kNoNode}, 1, bytes});
  }
  constexpr std::array kUnpack = {vpunpcklbw, vpunpcklwd, vpunpckldq, vpunpcklqdq};
  return graph.binary(kUnpack[std::countr_zero(static_cast<unsigned>(bytes))], first, second);
}

int Resizer::part_count(int lane_bytes) const {
  return std::max(1, elements_ * lane_bytes / graph_.vector_bytes());
}

Parts Resizer::extend(const Parts& parts, int from, int to, bool is_signed) {
  if (from == to) return parts;
  if (even_odd_ && from <= 2 && to >= 4) {
    return extend(split_even_odd(extend(parts, from, 2, is_signed), is_signed), 4, to, is_signed);
  }
  return widen(extension(from, to, is_signed), parts, from, to);
}

Parts Resizer::truncate(const Parts& parts, int from, int to, bool is_mask) {
  if (from == to) return parts;
  if (from == 8) return truncate(pack(parts, 8, 4, is_mask), 4, to, is_mask);
  if (even_odd_ && from == 4) {
    const Parts merged = in_pairs(parts, [&](NodeId even, NodeId odd) {
      return merge_even_odd(even, is_mask ? odd : graph_.with_immediate(vpslld, odd, 16));
    });
    return truncate(merged, 2, to, is_mask);
  }
  // Packing saturates, which does no harm to a mask.
  if (is_mask) return pack(parts, from, to, true);
  Parts low = parts;
  const NodeId kept = graph_.splat(from, (1U << 8 * to) - 1);
  for (NodeId& part : low) part = graph_.commutative(vandps, part, kept);
  return pack(low, from, to, false);
}

Parts Resizer::widen_high(const Parts& parts) {
  Parts result;
  if (!even_odd_) {
    result = extend(parts, 2, 4, false);
    for (NodeId& part : result) part = graph_.with_immediate(vpslld, part, 16);
    return result;
  }
  for (const NodeId part : parts) {
    result.push_back(graph_.with_immediate(vpslld, part, 16));
    result.push_back(graph_.commutative(vandps, part, graph_.splat(4, kHighHalf)));
  }
  return result;
}

Parts Resizer::narrow_high(const Parts& parts) {
  if (even_odd_) {
    return in_pairs(parts, [&](NodeId even, NodeId odd) {
      return merge_even_odd(graph_.with_immediate(vpsrld, even, 16), odd);
    });
  }
  Parts low = parts;
  for (NodeId& part : low) part = graph_.with_immediate(vpsrld, part, 16);
  return pack(low, 4, 2, false);
}

Parts Resizer::widen(Mnemonic mnemonic, const Parts& parts, int from, int to) {
  const int ratio = to / from;
  const int bytes = graph_.vector_bytes() / ratio;
  Parts result(part_count(to));
  for (int i = 0; i < std::ssize(result); ++i) {
    graph_.work_on(i * bytes / from);
    const NodeId narrow = slice(graph_, parts[i / ratio], i % ratio * bytes, bytes);
    result[i] = graph_.unary(mnemonic, narrow, bytes);
  }
  graph_.work_on(0);
  return result;
}

Parts Resizer::halve(Mnemonic mnemonic, const Parts& parts) {
  Parts halves = parts;
  for (NodeId& part : halves) part = graph_.with_immediate(mnemonic, part, 0);
  if (halves.size() == 1) return halves;
  return in_pairs(halves, [&](NodeId first, NodeId second) {
    return join(graph_, first, second, graph_.vector_bytes() / 2);
  });
}

Parts Resizer::split_even_odd(const Parts& parts, bool is_signed) {
  Parts result;
  for (const NodeId part : parts) {
    result.push_back(
        is_signed ? graph_.with_immediate(vpsrad, graph_.with_immediate(vpslld, part, 16), 16)
                  : graph_.commutative(vandps, part, graph_.splat(4, ~kHighHalf)));
    result.push_back(graph_.with_immediate(is_signed ? vpsrad : vpsrld, part, 16));
  }
  return result;
}

NodeId Resizer::merge_even_odd(NodeId low_halves, NodeId high_halves) {
  if (!graph_.is_avx512()) return graph_.binary(vpblendw, low_halves, high_halves, kOddLanes);
  return graph_.add({.mnemonic = blend,
                     .form = Form::binary,
                     .operands = {low_halves, high_halves, graph_.splat(4, kHighHalf), kNoNode},
                     .bytes = 2});
}

/// The values must fit, unless they are 64 bits wide.
Parts Resizer::pack(Parts parts, int from, int to, bool is_signed) {
  for (int width = from; width > to; width /= 2) {
    parts = in_pairs(parts, [&](NodeId a, NodeId b) {
      if (width == 8) return graph_.binary(vshufps, a, b, kEvenWordsOfBoth);
      if (width == 4) return graph_.binary(is_signed ? vpackssdw : vpackusdw, a, b);
      return graph_.binary(is_signed ? vpacksswb : vpackuswb, a, b);
    });
  }
  if (elements_ * from <= kPieceBytes) return parts;
  for (NodeId& part : parts) part = put_in_order(part, from / to);
  return parts;
}

/// Each piece of `packed` has a share of that same piece of each source.
NodeId Resizer::put_in_order(NodeId packed, int sources) {
  if (sources == 2 && !graph_.is_avx512()) {
    return graph_.with_immediate(vpermq, packed, kSwapMiddleQuarters);
  }
  constexpr int kPieceWords = kPieceBytes / 4;
  const int share = kPieceWords / sources;
  std::vector<std::int32_t> order;
  for (int source = 0; source < sources; ++source) {
    for (int piece = 0; piece < graph_.vector_bytes() / kPieceBytes; ++piece) {
      for (int i = 0; i < share; ++i) order.push_back(piece * kPieceWords + source * share + i);
    }
  }
  return graph_.binary(vpermd, graph_.repeat(std::as_bytes(std::span(order))), packed);
}

}  // namespace tilecast::cpu::native
