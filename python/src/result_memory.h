// Memory for results. Faulting in fresh pages costs several times more than computing them, so
// large blocks use huge pages, and the last few to be freed are kept for the next calls.
//
// These functions need no GIL, and may be called from any thread and after a fork.
#pragma once

#include <cstddef>

namespace tilecast::python {

/// From this size on, a block is mapped and cached. Smaller ones come from malloc.
inline constexpr std::size_t kLargeResult = std::size_t{1} << 20;

/// Aligned to a cache line and not cleared. Null if there is no memory.
void* allocate_result(std::size_t bytes) noexcept;

/// Like `realloc`.
void* resize_result(void* data, std::size_t bytes) noexcept;

void free_result(void* data) noexcept;

/// Gives the cached blocks back to the system, and returns their size in bytes.
std::size_t empty_cache() noexcept;

}  // namespace tilecast::python
