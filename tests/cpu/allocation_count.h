#pragma once

#include <cstddef>

namespace tilecast::test {

/// The bytes that all threads have ever asked of operator new. Freeing does not lower it.
std::size_t bytes_allocated();

}  // namespace tilecast::test
