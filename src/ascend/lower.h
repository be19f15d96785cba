// Lowers a formula's steps to the vector calls of an NPU.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ascend/calls.h"
#include "formula/program.h"

namespace tilecast::ascend {

inline constexpr int kNoValue = -1;

/// Each value is written once. Value i is input i.
struct Value {
  int bits;  ///< For each element of the formula: 8 to 64, or fewer for a comparison's result.
  bool is_tied = false;  ///< As in SlotInfo.
};

struct VectorCall {
  Action action;
  int result;
  std::array<int, 3> sources = {kNoValue, kNoValue, kNoValue};
};

/// Every call leads to an output. Only `low_words` and `high_words` read an input of 64 bits, and
/// only `join_words` makes such an output. No other value has 64 bits.
struct Lowered {
  int inputs = 0;
  std::vector<Value> values;
  std::vector<VectorCall> calls;
  std::vector<int> outputs;      ///< Values, as they are stored.
  std::vector<int> output_bits;  ///< In a register, an output may be the low bits of its value.
};

/// Where the calls keep their values: in UB on Atlas A2/A3, and in registers on Ascend 950.
enum class Operands : std::uint8_t { tensors, registers };

/// `inputs` has the type of each tensor, read or not. Throws TypeError, whose message starts with
/// "cannot" and names the primitive and the type, for what the chip has no instructions for.
Lowered lower(const formula::Program& program, std::span<const DType> inputs,
              Operands operands = Operands::tensors);

}  // namespace tilecast::ascend
