// What code compiled with -fsanitize=thread calls, in place of the sanitizer's runtime. Each
// program or library links its own hidden copy, so a real sanitizer elsewhere in the process is
// undisturbed.
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "sim/device/machine/faults.h"
#include "sim/device/machine/memory.h"
#include "sim/host/instrumentation/accesses.h"

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

#define HOOK extern "C" [[gnu::visibility("hidden")]]

// Macros, because the return address must be the hook's own.
#define SEE(pointer, bytes, writes)                         \
  if (tilecast_sim::may_be_simulated(pointer)) [[unlikely]] \
  tilecast_sim::check_access(pointer, bytes, writes, __builtin_return_address(0))
#define READ(pointer, bytes) SEE(pointer, bytes, false)
#define WRITE(pointer, bytes) SEE(pointer, bytes, true)

HOOK void __tsan_init() { tilecast_sim::catch_kernel_faults(); }

#define ACCESSES(kind, bytes)                                         \
  HOOK void __tsan_##kind##read##bytes(void* at) { READ(at, bytes); } \
  HOOK void __tsan_##kind##write##bytes(void* at) { WRITE(at, bytes); }
#define UPDATE(kind, bytes)                              \
  HOOK void __tsan_##kind##read_write##bytes(void* at) { \
    READ(at, bytes);                                     \
    WRITE(at, bytes);                                    \
  }
#define ALL_ACCESSES(bytes)            \
  ACCESSES(, bytes)                    \
  ACCESSES(unaligned_, bytes)          \
  ACCESSES(volatile_, bytes)           \
  ACCESSES(unaligned_volatile_, bytes) \
  UPDATE(, bytes)                      \
  UPDATE(unaligned_, bytes)

ALL_ACCESSES(1)
ALL_ACCESSES(2)
ALL_ACCESSES(4)
ALL_ACCESSES(8)
ALL_ACCESSES(16)

HOOK void __tsan_read_range(void* at, std::size_t bytes) { READ(at, bytes); }
HOOK void __tsan_write_range(void* at, std::size_t bytes) { WRITE(at, bytes); }
HOOK void __tsan_vptr_read(void** at) { READ(at, sizeof *at); }
HOOK void __tsan_vptr_update(void** at, void* /*value*/) { WRITE(at, sizeof *at); }

// What -fsanitize=bounds passes, in the layout that GCC and Clang share.
struct SanitizedType {
  std::uint16_t kind;
  std::uint16_t info;  ///< Of an integer: twice the logarithm of its bits, plus 1 if it is signed.
  char name[1];
};

struct SanitizedIndex {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const SanitizedType* array;
  const SanitizedType* index;
};

HOOK void __wrap___ubsan_handle_out_of_bounds(const SanitizedIndex* use, std::uint64_t value) {
  const int unused_bits = 64 - (1 << (use->index->info / 2));
  if (unused_bits < 0) return;
  const bool is_signed = use->index->info % 2 != 0;
  const auto index = is_signed ? static_cast<std::int64_t>(value << unused_bits) >> unused_bits
                               : static_cast<std::int64_t>(value);
  tilecast_sim::report_index(use->array->name, index, __builtin_return_address(0));
}

// The linker's --wrap sends the program's calls here. Clang 16 and later make the __tsan ones.
extern "C" void* __real_memmove(void* to, const void* from, std::size_t bytes);
extern "C" void* __real_memset(void* to, int value, std::size_t bytes);

#define COPY(name)                                                 \
  HOOK void* name(void* to, const void* from, std::size_t bytes) { \
    READ(from, bytes);                                             \
    WRITE(to, bytes);                                              \
    return __real_memmove(to, from, bytes);                        \
  }
#define FILL(name)                                          \
  HOOK void* name(void* to, int value, std::size_t bytes) { \
    WRITE(to, bytes);                                       \
    return __real_memset(to, value, bytes);                 \
  }

COPY(__wrap_memcpy)
COPY(__wrap_memmove)
COPY(__tsan_memcpy)
COPY(__tsan_memmove)
FILL(__wrap_memset)
FILL(__tsan_memset)

// Only a race detector cares about these. The standard library's headers call some.
#define IGNORED(name) \
  HOOK void __tsan_##name() {}

IGNORED(func_entry)
IGNORED(func_exit)
IGNORED(ignore_thread_begin)
IGNORED(ignore_thread_end)
IGNORED(acquire)
IGNORED(release)
IGNORED(mutex_create)
IGNORED(mutex_destroy)
IGNORED(mutex_pre_lock)
IGNORED(mutex_post_lock)
IGNORED(mutex_pre_unlock)
IGNORED(mutex_post_unlock)
IGNORED(mutex_pre_signal)
IGNORED(mutex_post_signal)

namespace {

using Atomic8 = std::uint8_t;
using Atomic16 = std::uint16_t;
using Atomic32 = std::uint32_t;
using Atomic64 = std::uint64_t;
using Atomic128 = __uint128_t;

// The strongest order serves for whichever was asked for.
template <class T>
T load(const volatile T* at) {
  return __atomic_load_n(at, __ATOMIC_SEQ_CST);
}

/// Gives the value that was there.
template <class T>
T replace(volatile T* at, T expected, T value) {
  return __sync_val_compare_and_swap(at, expected, value);
}

// Not every processor has 16-byte atomics, so these take a lock, as the sanitizer's own do.
Atomic128 replace(volatile Atomic128* at, Atomic128 expected, Atomic128 value) {
  static std::atomic_flag is_taken;
  while (is_taken.test_and_set()) {
  }
  const Atomic128 found = *at;
  if (found == expected && found != value) *at = value;
  is_taken.clear();
  return found;
}

Atomic128 load(const volatile Atomic128* at) {
  return replace(const_cast<volatile Atomic128*>(at), Atomic128{}, Atomic128{});
}

template <class T, class Change>
T update(volatile T* at, const Change& change) {
  for (T old = load(at);;) {
    const T found = replace(at, old, static_cast<T>(change(old)));
    if (found == old) return old;
    old = found;
  }
}

}  // namespace

#define CHANGE(bits, name, result)                                                              \
  HOOK Atomic##bits __tsan_atomic##bits##_##name(volatile Atomic##bits* at, Atomic##bits value, \
                                                 int) {                                         \
    READ(at, sizeof value);                                                                     \
    WRITE(at, sizeof value);                                                                    \
    return update(at, [value]([[maybe_unused]] Atomic##bits old) { return result; });           \
  }
#define COMPARE(bits, name)                                                                \
  HOOK int __tsan_atomic##bits##_##name(volatile Atomic##bits* at, Atomic##bits* expected, \
                                        Atomic##bits value, int, int) {                    \
    READ(at, sizeof value);                                                                \
    WRITE(at, sizeof value);                                                               \
    const Atomic##bits wanted = *expected;                                                 \
    const Atomic##bits found = replace(at, wanted, value);                                 \
    if (found != wanted) *expected = found;                                                \
    return found == wanted;                                                                \
  }
#define ATOMICS(bits)                                                                         \
  HOOK Atomic##bits __tsan_atomic##bits##_load(const volatile Atomic##bits* at, int) {        \
    READ(at, sizeof *at);                                                                     \
    return load(at);                                                                          \
  }                                                                                           \
  HOOK void __tsan_atomic##bits##_store(volatile Atomic##bits* at, Atomic##bits value, int) { \
    WRITE(at, sizeof value);                                                                  \
    update(at, [value](Atomic##bits) { return value; });                                      \
  }                                                                                           \
  HOOK Atomic##bits __tsan_atomic##bits##_compare_exchange_val(                               \
      volatile Atomic##bits* at, Atomic##bits expected, Atomic##bits value, int, int) {       \
    READ(at, sizeof value);                                                                   \
    WRITE(at, sizeof value);                                                                  \
    return replace(at, expected, value);                                                      \
  }                                                                                           \
  COMPARE(bits, compare_exchange_strong)                                                      \
  COMPARE(bits, compare_exchange_weak)                                                        \
  CHANGE(bits, exchange, value)                                                               \
  CHANGE(bits, fetch_add, old + value)                                                        \
  CHANGE(bits, fetch_sub, old - value)                                                        \
  CHANGE(bits, fetch_and, (old & value))                                                      \
  CHANGE(bits, fetch_or, old | value)                                                         \
  CHANGE(bits, fetch_xor, old ^ value)                                                        \
  CHANGE(bits, fetch_nand, ~(old & value))

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
ATOMICS(128)

HOOK void __tsan_atomic_thread_fence(int /*order*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}
HOOK void __tsan_atomic_signal_fence(int /*order*/) {}

// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
