// How large one call and one formula can be on the CPU.
#pragma once

namespace tilecast {

inline constexpr int kMostInputs = 48;
inline constexpr int kMostOutputs = 16;
inline constexpr int kMostOperands = kMostOutputs + kMostInputs;

/// Operations, with equal ones counted once. It leaves room for the derivatives of long formulas.
inline constexpr int kMostSteps = 10'000;
inline constexpr int kMostBrackets = 256;  ///< Open at once.
inline constexpr int kMostNameLength = 128;
inline constexpr int kMostTextBytes = 4 << 20;

}  // namespace tilecast
