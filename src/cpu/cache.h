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

namespace cache_detail {

std::shared_ptr<const void> find(const CacheKey& key);
void insert(const CacheKey& key, std::shared_ptr<const void> value, std::int64_t weight);

inline std::uint64_t hash(const CacheKey& key) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  std::uint64_t mixed = 0;
  for (const std::uint64_t word : key) mixed = mixed * 1021 + word;
  return (mixed ^ (mixed >> 32)) * kOdd;
}

}  // namespace cache_detail

template <class T>
struct Weighed {
  std::shared_ptr<const T> value;
  std::int64_t weight;  ///< In steps of a formula.
};

/// What `make` gave for this key, now or earlier. Each thread remembers its latest finds, so a
/// repeated call takes no lock. The reference lasts until this thread next asks for a `T`.
template <class T, class Make>
const std::shared_ptr<const T>& cached(const CacheKey& key, const Make& make) {
  struct Recent {
    CacheKey key;
    std::shared_ptr<const T> value;
  };
  constexpr int kBits = 5;
  // On the heap: the simulator needs static thread-local storage, and `dlopen` has room for only
  // about a kilobyte of that in a whole library.
  thread_local const auto recents = std::make_unique<std::array<Recent, 1 << kBits>>();
  Recent& recent = (*recents)[cache_detail::hash(key) >> (64 - kBits)];
  std::uint64_t differences = 0;
  for (std::size_t i = 0; i < key.size(); ++i) differences |= recent.key[i] ^ key[i];
  if (differences == 0) [[likely]]
    return recent.value;

  auto value = std::static_pointer_cast<const T>(cache_detail::find(key));
  if (value == nullptr) {
    const Weighed<T> made = make();
    value = made.value;
    cache_detail::insert(key, value, made.weight);
  }
  recent = {key, std::move(value)};
  return recent.value;
}

}  // namespace tilecast::cpu
