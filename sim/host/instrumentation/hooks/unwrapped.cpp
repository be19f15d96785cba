// For a project that links its kernels with the host's compiler, and so without --wrap. The linker
// takes this file from the archive only then.
#include <cstddef>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

[[gnu::visibility("hidden")]] void* __real_memmove(void* to, const void* from, std::size_t bytes) {
  return std::memmove(to, from, bytes);
}

[[gnu::visibility("hidden")]] void* __real_memset(void* to, int value, std::size_t bytes) {
  return std::memset(to, value, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
