// What the engine needs to know of the memory system.
#pragma once

#include <cstdint>

namespace tilecast::cpu {

/// The last-level cache that one core can use. A call that moves more than this streams its output.
std::int64_t cache_bytes();

/// How much of a core's own cache a tiling may plan with.
std::int64_t second_level_bytes();

/// Lets tests reach the streaming path with small tensors.
void set_cache_bytes(std::int64_t bytes);

}  // namespace tilecast::cpu
