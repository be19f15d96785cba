// What passes between the vendor-named templates and the simulator.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <type_traits>

#include "sim/arch/tables.h"
#include "tilecast_sim/half.h"
#include "tilecast_sim/int4.h"

#define TILECAST_UNSEEN __attribute__((no_sanitize("thread")))

namespace tilecast_sim {

/// A place in the user's source.
class Site {
 public:
  constexpr Site() = default;

  // A kernel makes one for each call, so the compiler must not report these stores.
  TILECAST_UNSEEN static constexpr Site here(const char* file = __builtin_FILE(),
                                             int line = __builtin_LINE()) {
    return Site(file, static_cast<uintptr_t>(line));
  }

  /// For calls that cannot take a Site. The debug information gives the line if it is ever needed.
  static Site returning_to(const void* code) {
    return Site(nullptr, reinterpret_cast<uintptr_t>(code));
  }

  constexpr const char* file() const { return file_; }
  /// The line, or without a file the return address.
  constexpr uintptr_t position() const { return position_; }

  constexpr bool operator==(const Site& other) const {
    return file_ == other.file_ && position_ == other.position_;
  }

 private:
  TILECAST_UNSEEN constexpr explicit Site(const char* file, uintptr_t position)
      : file_(file), position_(position) {}

  const char* file_ = nullptr;
  uintptr_t position_ = 0;
};

/// The last parameter of every call. It gives `site` the caller's line.
#define TILECAST_HERE ::tilecast_sim::Site site = ::tilecast_sim::Site::here()

/// The header of an element type that only some architectures have specialises this.
template <class T>
struct OwnType : std::integral_constant<Type, Type::other> {};

template <class T>
constexpr Type type_of() {
  using U = std::remove_cv_t<T>;
  if (std::is_same<U, bool>::value) return Type::boolean;
  if (std::is_same<U, int4b_t>::value) return Type::i4;
  if (std::is_same<U, half>::value) return Type::f16;
  if (std::is_same<U, bfloat16_t>::value) return Type::bf16;
  if (std::is_same<U, float>::value) return Type::f32;
  if (std::is_same<U, double>::value) return Type::f64;
  if (!std::is_integral<U>::value) return OwnType<U>::value;
  const bool is_signed = std::is_signed<U>::value;
  if (sizeof(U) == 1) return is_signed ? Type::i8 : Type::u8;
  if (sizeof(U) == 2) return is_signed ? Type::i16 : Type::u16;
  if (sizeof(U) == 4) return is_signed ? Type::i32 : Type::u32;
  return is_signed ? Type::i64 : Type::u64;
}

/// Whether T is one of `Listed`.
template <class T, class... Listed>
constexpr bool is_among() {
  const bool matches[] = {false, type_of<Listed>() == type_of<T>()...};
  for (const bool is_match : matches) {
    if (is_match) return true;
  }
  return false;
}

/// A table's list of types is in brackets, which makes it the parameters of a function type.
template <class T, class List>
struct IsListed;
template <class T, class... Listed>
struct IsListed<T, void(Listed...)> : std::integral_constant<bool, is_among<T, Listed...>()> {};

template <class To, class From, class Result, class Source>
constexpr bool is_pair(Result (* /*entry*/)(Source)) {
  return is_among<To, Result>() && is_among<From, Source>();
}

template <class To, class From, class... Entries>
constexpr bool is_listed_pair(void (* /*list*/)(Entries...)) {
  const bool matches[] = {false, is_pair<To, From>(Entries())...};
  for (const bool is_match : matches) {
    if (is_match) return true;
  }
  return false;
}

// `rule` is a TILECAST_TYPES_ or TILECAST_PAIRS_ macro, which stands for a list and its words.
#define TILECAST_LIST_OF(list, words) list
#define TILECAST_WORDS_OF(list, words) words
#define TILECAST_WORDS_FOR(rule) TILECAST_WORDS_OF(rule)
#define TILECAST_ALLOWS(T, ...) \
  ::tilecast_sim::IsListed<T, void TILECAST_LIST_OF(__VA_ARGS__)>::value
#define TILECAST_TAKES(T, subject, rule)  \
  static_assert(TILECAST_ALLOWS(T, rule), \
                "on " TILECAST_PRODUCT ", " subject " " TILECAST_WORDS_OF(rule))

/// Reports, in these words, a call that the architecture cannot run.
void report_lack(const char* words, Site site);

// For vector instructions, in a function that has a `site` and no result. The vendor's headers for
// some architectures compile any type, so kernels for those hold calls that they never reach.
#define TILECAST_REQUIRE(holds, words)                                                 \
  static_assert((holds) || !::tilecast_sim::target::kChecksTypesWhenCompiling, words); \
  if (!std::integral_constant<bool, (holds)>::value) return ::tilecast_sim::report_lack(words, site)
#define TILECAST_RUNS_ON(T, subject, rule)     \
  TILECAST_REQUIRE((TILECAST_ALLOWS(T, rule)), \
                   "on " TILECAST_PRODUCT ", " subject " " TILECAST_WORDS_OF(rule))
#define TILECAST_RUNS_ON_PAIR(To, From, subject, rule)                         \
  TILECAST_REQUIRE((::tilecast_sim::is_listed_pair<To, From>(                  \
                       static_cast<void(*) TILECAST_LIST_OF(rule)>(nullptr))), \
                   "on " TILECAST_PRODUCT ", " subject " " TILECAST_WORDS_OF(rule))

/// False, but only once the template that asks is used.
template <class...>
constexpr bool never() {
  return false;
}

template <class T>
uint64_t bits_of(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a scalar operand has at most 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

enum class Pipe : uint8_t { scalar, vector, mte2, mte3 };

/// The direction of a flag.
struct Route {
  Pipe from;
  Pipe to;
};

/// A place in the Unified Buffer, and the bytes that its tensor may reach.
struct Local {
  static constexpr int32_t kUnset = -2;   ///< The tensor was never given memory.
  static constexpr int32_t kByHand = -1;  ///< The memory is not from a TPipe.

  uint64_t address = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  int32_t buffer = kUnset;
};

/// A place in global memory.
struct Global {
  uint64_t address = 0;
  bool bypass_l2 = false;
};

}  // namespace tilecast_sim
