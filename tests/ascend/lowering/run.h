// Runs a formula's vector calls on the simulator, on plain buffers and with no tiler.
#pragma once

#include <span>
#include <vector>

#include "ascend/lower.h"

namespace tilecast::test {

/// The elements of one tensor.
using Column = std::vector<Element>;

/// Gives the outputs. The inputs have one length, and there is at least one. Any error or warning
/// of the simulator fails the test.
std::vector<Column> run_lowered(const ascend::Lowered& lowered, std::span<const Column> inputs,
                                std::span<const Element> uniforms = {});

}  // namespace tilecast::test
