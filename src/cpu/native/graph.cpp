#include "cpu/native/graph.h"

#include <algorithm>

namespace tilecast::cpu::native {
namespace {

Rate rate_of(Place place) {
  switch (place.kind) {
    case Place::Kind::pool:
      return Rate::never;
    case Place::Kind::row_start:
      return Rate::row;
    case Place::Kind::cursor:
    case Place::Kind::row_end:
      return Rate::pass;
    default:
      return Rate::call;
  }
}

}  // namespace

NodeId Graph::add(Node node) {
  node.rate = rate_of(node.place);
  for (const NodeId operand : node.operands) {
    if (operand == kNoNode) continue;
    node.rate = std::max(node.rate, nodes_[operand].rate);
    node.element = std::max(node.element, nodes_[operand].element);
  }
  // Code has no repeated instructions, so within a pass only the pieces of a register recur.
  if (node.rate != Rate::pass || node.mnemonic == Mnemonic::extract) {
    const auto [entry, is_new] = shared_.try_emplace(node, size());
    if (!is_new) return entry->second;
  }
  if (node.rate == Rate::pass) node.element = std::max(node.element, element_);
  nodes_.push_back(node);
  return size() - 1;
}

NodeId Graph::repeat(std::span<const std::byte> pattern) {
  std::array<std::byte, kMostVectorBytes> bytes;
  for (std::size_t i = 0; i < bytes.size(); i += pattern.size()) {
    std::ranges::copy(pattern, &bytes[i]);
  }
  const auto [entry, is_new] = constants_.try_emplace(bytes, size());
  if (is_new) {
    const Place place = {Place::Kind::pool, 0, static_cast<int>(pool_.size())};
    nodes_.push_back({.mnemonic = Mnemonic::move, .form = Form::constant, .place = place});
    pool_.insert(pool_.end(), bytes.begin(), bytes.begin() + vector_bytes_);
  }
  return entry->second;
}

NodeId Graph::splat(int lane_bytes, std::uint64_t bits) {
  return repeat(std::as_bytes(std::span(&bits, 1)).first(lane_bytes));
}

bool Graph::is_zero(NodeId id) const {
  return nodes_[id].form == Form::constant &&
         std::ranges::all_of(std::span(pool_).subspan(nodes_[id].place.offset, vector_bytes_),
                             [](std::byte byte) { return byte == std::byte{0}; });
}

NodeId Graph::unary(Mnemonic mnemonic, NodeId a, int bytes_read) {
  return add({.mnemonic = mnemonic,
              .form = Form::unary,
              .operands = {a, kNoNode, kNoNode, kNoNode},
              .bytes = bytes_read});
}

NodeId Graph::with_immediate(Mnemonic mnemonic, NodeId a, int immediate) {
  return add({mnemonic, Form::registers, {a, kNoNode, kNoNode, kNoNode}, immediate});
}

NodeId Graph::binary(Mnemonic mnemonic, NodeId a, NodeId b, int immediate) {
  return add({mnemonic, Form::binary, {a, b, kNoNode, kNoNode}, immediate});
}

NodeId Graph::commutative(Mnemonic mnemonic, NodeId a, NodeId b, int immediate) {
  return add({.mnemonic = mnemonic,
              .form = Form::binary,
              .operands = {a, b, kNoNode, kNoNode},
              .immediate = immediate,
              .commutes = true});
}

}  // namespace tilecast::cpu::native
