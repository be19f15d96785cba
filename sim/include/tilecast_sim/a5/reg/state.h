// What the registers of a vector function hold. Only the library looks inside: a kernel is built
// without optimisation, and each of its own loads and stores costs a call.
#pragma once

#include "tilecast_sim/base.h"

/// For the thin wrappers of the register API.
#define TILECAST_THIN __attribute__((always_inline)) inline

namespace tilecast_sim {
namespace reg {

constexpr uint32_t kBytes = 256;

/// One bit for each byte of a register.
struct Bits {
  uint64_t words[4];
};

/// Where a register's value comes from.
struct Trail {
  Bits undefined;     ///< The bytes of a register, or the bits of a mask, that nothing promises.
  uint64_t loads;     ///< Bit `n % 64` is set if the value depends on the load with the number n.
  uint32_t producer;  ///< The number of the operation that made it.
  uint32_t origin;    ///< Why some of it is undefined.
};

/// It has one layout for all types, since kernels cast references from one type to another.
struct Register {
  Register();  ///< All undefined.

  alignas(8) uint8_t bytes[kBytes];
  Trail trail;
};

struct Mask {
  Mask();  ///< All undefined.

  Bits bits;
  Trail trail;
};

/// The state of a stream of unaligned loads or stores.
struct Unaligned {
  Unaligned();

  uint64_t function;  ///< The run of a vector function in which it holds something.
  uint32_t life;      ///< Its place in that run's list.
  uint32_t address;   ///< For loads, a byte of the block that it holds.
};

/// An offset in bytes.
struct Offset {
  uint32_t bytes;
  uint32_t step;  ///< What each turn of the innermost loop adds.
};

/// A vector function lasts as long as this. Its end announces it as one instruction.
class Scope {
 public:
  explicit Scope(TILECAST_HERE);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() noexcept(false);

  explicit operator bool() const { return true; }
};

}  // namespace reg
}  // namespace tilecast_sim
