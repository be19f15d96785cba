// Writes the function around the passes: its entry, its loops over rows and elements, and its
// calls.
#pragma once

#include <cstddef>
#include <vector>

#include "cpu/loop/code.h"
#include "cpu/loop/loop.h"

namespace tilecast::cpu::native {

/// `frame` is the call's own memory, aligned to a line.
using Function = void (*)(const Block* block, std::byte* frame);

/// Constants and then a Function. It works at any address that is aligned to a line.
struct Image {
  std::vector<std::byte> bytes;
  std::size_t entry;
  std::size_t frame_bytes;
};

Image assemble(const Code& code, const LoopKind& kind, int vector_bytes);

}  // namespace tilecast::cpu::native
