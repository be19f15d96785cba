// Vector instructions on values that have no registers yet.
//
// Arithmetic always works on whole registers, even where only the low lanes matter. So an
// instruction whose operands do not change along a row can move out of the loop as it is.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "cpu/native/mnemonic.h"

namespace tilecast::cpu::native {

using NodeId = int;
inline constexpr NodeId kNoNode = -1;

inline constexpr int kMostVectorBytes = 64;

/// Shuffles and packs work within pieces of this size.
inline constexpr int kPieceBytes = 16;

/// Where an operand is.
struct Place {
  enum class Kind : std::uint8_t {
    nowhere,
    reg,        ///< Vector register `index`.
    frame,      ///< `offset` bytes into the call's own memory.
    pool,       ///< `offset` bytes into the constants.
    uniform,    ///< Uniform `index`.
    row_start,  ///< In stream `index`, like the next two.
    cursor,     ///< `offset` bytes after the first element of this pass.
    row_end,    ///< `offset` is negative.
  };

  Kind kind = Kind::nowhere;
  int index = 0;
  int offset = 0;

  auto operator<=>(const Place&) const = default;
};

/// What an instruction asks of the register allocator.
enum class Form : std::uint8_t {
  constant,   ///< No instruction: the value lies at `place`.
  load,       ///< The same, until the next store.
  store,      ///< a goes to `place`.
  broadcast,  ///< From `place`.
  unary,      ///< a may be in memory.
  binary,     ///< b may be in memory. There may be a c.
  registers,  ///< No operand may be in memory.
  fused,      ///< The result replaces any operand.
  call,       ///< The result replaces d.
};

/// How often a value changes.
enum class Rate : std::uint8_t { never, call, row, pass };

struct Node {
  Mnemonic mnemonic;
  Form form;
  std::array<NodeId, 4> operands = {kNoNode, kNoNode, kNoNode, kNoNode};
  int immediate = 0;
  int bytes = 0;  ///< What is read or written, if not a whole register; or else the lane.
  int lanes = 0;  ///< How many lanes of a call matter.
  Place place = {};
  bool commutes = false;  ///< a and b may change places.

  Rate rate = Rate::never;
  int element = 0;  ///< Nothing is gained by running it before this element of its pass is due.

  auto operator<=>(const Node&) const = default;
};

class Graph {
 public:
  explicit Graph(int vector_bytes) : vector_bytes_(vector_bytes) {}

  int vector_bytes() const { return vector_bytes_; }
  bool is_avx512() const { return vector_bytes_ == kMostVectorBytes; }
  int size() const { return static_cast<int>(nodes_.size()); }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  const std::vector<std::byte>& pool() const { return pool_; }

  /// Sets `element` for the nodes that follow.
  void work_on(int element) { element_ = element; }

  /// Finds the node's rate. All passes share the nodes that are outside the loop.
  NodeId add(Node node);

  /// A constant that repeats `pattern`.
  NodeId repeat(std::span<const std::byte> pattern);
  NodeId splat(int lane_bytes, std::uint64_t bits);
  bool is_zero(NodeId id) const;

  NodeId unary(Mnemonic mnemonic, NodeId a, int bytes_read = 0);
  NodeId with_immediate(Mnemonic mnemonic, NodeId a, int immediate);
  NodeId binary(Mnemonic mnemonic, NodeId a, NodeId b, int immediate = 0);
  NodeId commutative(Mnemonic mnemonic, NodeId a, NodeId b, int immediate = 0);

 private:
  int vector_bytes_;
  int element_ = 0;
  std::vector<Node> nodes_;
  std::map<Node, NodeId> shared_;
  std::vector<std::byte> pool_;
  std::map<std::array<std::byte, kMostVectorBytes>, NodeId> constants_;
};

}  // namespace tilecast::cpu::native
