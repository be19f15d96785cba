#pragma once

#include <cstddef>
#include <functional>

namespace tilecast::test {

/// The bytes that all threads have ever asked of operator new. Freeing does not lower it.
std::size_t bytes_allocated();

/// The most that `body` and its threads hold at once. A new thread has no scratch memory yet.
std::size_t peak_on_a_new_thread(const std::function<void()>& body);

}  // namespace tilecast::test
