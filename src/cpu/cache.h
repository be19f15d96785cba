// A bounded cache of things that are slow to make, such as a formula's code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace tilecast::cpu {

/// The first word is an identity, so that no two kinds of thing share a key.
using CacheKey = std::array<std::uint64_t, 5>;

enum FixedIdentity : std::uint8_t { kCasts = 1, kNamedOperators, kFirstNewIdentity };

/// The first of `count` numbers that this process gives out only once.
std::uint64_t new_identity(std::uint64_t count = 1);

/// The oldest entries go when all together weigh more than this.
inline constexpr std::int64_t kMostCachedWeight = 1 << 16;
inline constexpr std::int64_t kLeastWeight = 32;

template <class T>
struct Weighed {
  std::shared_ptr<const T> value;
  std::int64_t weight;  ///< In steps of a formula.
};

namespace cache_detail {

std::shared_ptr<const void> find(const CacheKey& key);
void insert(const CacheKey& key, std::shared_ptr<const void> value, std::int64_t weight);

/// A thread's latest finds of one type. They are on the heap, as `dlopen` has room for only about a
/// kilobyte of thread-local storage in a whole library.
template <class T>
class Recents {
 public:
  struct Entry {
    CacheKey key;
    std::shared_ptr<const T> value;
  };

  static inline thread_local constinit Recents* mine = nullptr;

  Recents() { mine = this; }
  Recents(const Recents&) = delete;
  Recents& operator=(const Recents&) = delete;
  ~Recents() { mine = nullptr; }

  Entry& place_of(const CacheKey& key) {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    std::uint64_t mixed = 0;
    for (const std::uint64_t word : key) mixed = mixed * 1021 + word;
    return entries_[((mixed ^ (mixed >> 32)) * kOdd) >> (64 - kBits)];
  }

  /// A call from a destructor, after the thread's own have gone, gets new ones that stay.
  static Recents& of_this_thread() {
    thread_local const auto owned = std::make_unique<Recents>();
    return mine != nullptr ? *mine : *new Recents;
  }

 private:
  static constexpr int kBits = 5;
  std::array<Entry, 1 << kBits> entries_{};
};

template <class T, class Make>
[[gnu::noinline]] const std::shared_ptr<const T>& find_or_make(CacheKey key, const Make& make) {
  auto value = std::static_pointer_cast<const T>(find(key));
  if (value == nullptr) {
    const Weighed<T> made = make();
    value = made.value;
    insert(key, value, made.weight);
  }
  auto& entry = Recents<T>::of_this_thread().place_of(key);
  entry = {key, std::move(value)};
  return entry.value;
}

}  // namespace cache_detail

/// What `make` gave for this key, now or earlier. Each thread remembers its latest finds, so a
/// repeated call takes no lock. The reference lasts until this thread next asks for a `T`.
template <class T, class Make>
[[gnu::always_inline]] inline const std::shared_ptr<const T>& cached(const CacheKey& key,
                                                                     const Make& make) {
  if (auto* recents = cache_detail::Recents<T>::mine; recents != nullptr) {
    const auto& entry = recents->place_of(key);
    const auto same = [&](std::size_t i) { return entry.key[i] == key[i]; };
    if (same(0) && same(1) && same(2) && same(3) && same(4)) return entry.value;
  }
  return cache_detail::find_or_make<T>(key, make);
}

}  // namespace tilecast::cpu
