// Code as the interpreter runs it: actions in order, each with its places in memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu/loop/action.h"
#include "cpu/loop/loop.h"

namespace tilecast::cpu {

struct Script {
  /// The bases of places. The streams come first, each at the start of the current piece of a row.
  enum Base : std::uint8_t { kConstants = kMostOperands, kUniforms, kLines, kSlots, kBaseCount };

  /// The most elements that one turn of an action covers.
  static constexpr int kLongestTurn = kLineBytes;

  struct alignas(kLineBytes) Line {
    std::array<std::byte, kLineBytes> bytes;
  };

  struct Port {
    int stream;
    int size;  ///< Bytes in an element.
  };

  std::vector<Action> for_call;  ///< Each of these two fills one line.
  std::vector<Action> for_row;
  std::vector<Action> for_piece;
  std::vector<Action> stores;  ///< Copies to the outputs that `for_piece` does not write itself.

  std::vector<Port> inputs;  ///< Those that are loaded, not held.
  std::vector<Port> outputs;
  std::vector<int> held_streams;
  std::vector<Line> constants;

  int turn = 1;        ///< A count that is a multiple of this makes no action run over its end.
  int piece = 0;       ///< The most elements that the slots have room for.
  int line_bytes = 0;  ///< Working memory at `kLines`, for what is the same along a row.
  int slot_bytes = 0;  ///< At `kSlots`, for the other values.
};

/// With `streaming`, every output is written by a store.
Script write_script(const Code& code, bool streaming);

}  // namespace tilecast::cpu
