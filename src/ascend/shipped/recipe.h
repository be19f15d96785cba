// All that the tiler knows of a formula. Like all that is exported, this is C++14.
//
// A *stage* is the vector calls that depend on the same inputs. It runs at the shape that those
// inputs have within a tile, and only when one of them has changed. It works in *slots* of UB, and
// reads inputs and the results of earlier stages through *edges*, which broadcast them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ascend/shipped/resources.h"

namespace tilecast {
namespace ascend {

constexpr int kNone = -1;

enum class Placing : std::uint8_t {
  anywhere,
  as_loaded,  ///< It alone reads one input, and runs before that is rearranged.
  as_stored   ///< It makes 8-byte elements, which cannot be rearranged.
};

struct StageInfo {
  std::uint32_t inputs;  ///< A bit for each.
  Placing placing;
  int calls;
  int barriers;
  float cycles;  ///< Of the vector unit, for each element.
};

struct SlotInfo {
  int stage;     ///< That writes it. Slot i is input i, and has none.
  int bits;      ///< For each element. A slot that an edge reads has a whole number of bytes.
  int side;      ///< 0 or 1. Two sources on different sides have no bank conflict.
  bool is_tied;  ///< It holds bytes whose meaning depends on their place in a 16-bit word.
  int replaces;  ///< The edge, if any, that it may overwrite as its first call goes along.
};

struct EdgeInfo {
  int slot;
  int stage;  ///< That reads it. The edges are in this order. The last are the outputs, with none.
  bool may_stride;  ///< Only one join reads it.
};

/// A call with two sources that can broadcast them itself, by strides of 0.
struct JoinInfo {
  int stage;
  int slot;      ///< Of the result.
  int bytes;     ///< For each element.
  int edges[2];  ///< None for a source that is a slot of the stage.
  int test;      ///< For a Select, the join of its comparison, whose first source is an edge.
};

struct Recipe {
  int inputs;
  int outputs;
  int granule;  ///< The count of a stage is a multiple of this, a power of 2.
  bool selects;
  std::vector<StageInfo> stages;
  std::vector<SlotInfo> slots;
  std::vector<EdgeInfo> edges;
  std::vector<JoinInfo> joins;

  bool reads(int input) const {
    return std::any_of(edges.begin(), edges.end(),
                       [input](const EdgeInfo& edge) { return edge.slot == input; });
  }
};

}  // namespace ascend
}  // namespace tilecast
