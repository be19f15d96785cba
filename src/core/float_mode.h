#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace tilecast {

/// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing.
///
/// The mode belongs to a thread and other libraries change it (`torch.set_flush_denormal`, anything
/// linked with -ffast-math). Without this, a result could depend on which thread computed it.
class IeeeMode {
 public:
  IeeeMode() : saved_(read()) {
    if ((saved_ & kModeBits) != kIeee) write((saved_ & ~kModeBits) | kIeee);
  }
  ~IeeeMode() {
    if ((saved_ & kModeBits) != kIeee) write(saved_);
  }
  IeeeMode(const IeeeMode&) = delete;
  IeeeMode& operator=(const IeeeMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kModeBits = 0xFFC0;  // MXCSR without its exception flags.
  static constexpr std::uint64_t kIeee = 0x1F80;
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kModeBits = ~std::uint64_t{0};  // FPCR holds no flags.
  static constexpr std::uint64_t kIeee = 0;
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  // Elsewhere the caller's mode applies.
  static constexpr std::uint64_t kModeBits = 0;
  static constexpr std::uint64_t kIeee = 0;
  static std::uint64_t read() { return 0; }
  static void write(std::uint64_t /*mode*/) {}
#endif

  std::uint64_t saved_;
};

}  // namespace tilecast
