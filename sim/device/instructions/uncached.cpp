// The scalar unit's accesses to GM that pass by its cache, atomic ones included.
#include "tilecast_sim/uncached.h"

#include <cstring>

#include "sim/device/instructions/types.h"
#include "sim/device/machine/core.h"
#include "tilecast_sim/a5/atomics.h"

namespace tilecast_sim {
namespace {

/// False if the bytes must not be touched.
bool reach_uncached(const char* name, Mode mode, const void* address, std::uint32_t bytes,
                    Site site) {
  Core& core = Core::enter(site);
  const Global place = {reinterpret_cast<std::uint64_t>(address)};
  const Bursts burst = {place.address, bytes};
  Access access = core.access("the address", mode, place, {&burst, 1});
  access.is_uncached = true;
  Instruction instruction = {name, site, Pipe::scalar, Family::scalar, {&access, 1}};
  instruction.through_pointer = true;
  return core.issue(instruction) && access.allowed.holds(access.hull);
}

/// `Sum` is the type in which a sum wraps around.
template <class T, class Sum = T>
void exchange_as(Exchange how, void* address, void* value, std::uint64_t expected, Site site) {
  constexpr std::array kNames = {"AtomicAdd", "AtomicMax", "AtomicMin", "AtomicExch", "AtomicCas"};
  // A launch with an atomic access runs its blocks in turns, so nothing can come between.
  if (!reach_uncached(kNames[static_cast<std::size_t>(how)], Mode::atomic, address, sizeof(T),
                      site))
    return;
  T old;
  T next;
  std::memcpy(&old, address, sizeof old);
  std::memcpy(&next, value, sizeof next);
  if (how == Exchange::add) next = static_cast<T>(static_cast<Sum>(old) + static_cast<Sum>(next));
  if (how == Exchange::max) next = std::max(old, next);
  if (how == Exchange::min) next = std::min(old, next);
  if (how == Exchange::if_equal && bits_of(old) != expected) next = old;
  std::memcpy(address, &next, sizeof next);
  std::memcpy(value, &old, sizeof old);
}

}  // namespace

void load_uncached(const void* address, void* value, uint32_t bytes, Site site) {
  if (reach_uncached("ReadGmByPassDCache", Mode::read, address, bytes, site))
    std::memcpy(value, address, bytes);
}

void store_uncached(void* address, const void* value, uint32_t bytes, Site site) {
  if (reach_uncached("WriteGmByPassDCache", Mode::write, address, bytes, site))
    std::memcpy(address, value, bytes);
}

void exchange_atomically(Exchange how, Type type, void* address, void* value, uint64_t expected,
                         Site site) {
  // clang-format off
  switch (type) {
    case Type::i32: return exchange_as<int32_t, uint32_t>(how, address, value, expected, site);
    case Type::u32: return exchange_as<uint32_t>(how, address, value, expected, site);
    case Type::i64: return exchange_as<int64_t, uint64_t>(how, address, value, expected, site);
    case Type::u64: return exchange_as<uint64_t>(how, address, value, expected, site);
    case Type::f32: return exchange_as<float>(how, address, value, expected, site);
    default: refuse_type("a scalar atomic", type);
  }
  // clang-format on
}

}  // namespace tilecast_sim
