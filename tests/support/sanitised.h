// Whether this build has a sanitizer's allocator. GCC and Clang say so in different ways.
#pragma once

namespace tilecast::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitised = true;
#elif defined(__has_feature)
constexpr bool kIsSanitised = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool kIsSanitised = false;
#endif

}  // namespace tilecast::test
