// How many tensors one call can have on the CPU.
#pragma once

namespace tilecast {

inline constexpr int kMostInputs = 48;
inline constexpr int kMostOutputs = 16;
inline constexpr int kMostOperands = kMostOutputs + kMostInputs;

}  // namespace tilecast
