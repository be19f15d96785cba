// The caller's floating-point mode neither changes a result nor is changed by a call.
#include <gtest/gtest.h>
#include <omp.h>

#include <cfenv>
#include <cstdint>
#include <vector>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "support/checker.h"
#include "support/cpu_settings.h"
#include "support/random.h"

namespace tilecast::test {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t kFlushBits = 0x8040;  // Flush to zero, and denormals are zero.
std::uint64_t control_bits() { return _mm_getcsr() & ~0x3FU; }  // Without the exception flags.
void set_control_bits(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
constexpr std::uint64_t kFlushBits = (1 << 24) | (1 << 19);  // FZ and FZ16.
std::uint64_t control_bits() {
  std::uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_control_bits(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
constexpr std::uint64_t kFlushBits = 0;
std::uint64_t control_bits() { return std::fegetround(); }
void set_control_bits(std::uint64_t /*bits*/) {}
#endif

constexpr int kThreads = 3;

/// Sets the mode of the caller and of OpenMP's threads, as a library that shares them might.
void set_mode_everywhere(int rounding, bool flush) {
#pragma omp parallel num_threads(kThreads)
  {
    std::fesetround(rounding);
    set_control_bits(flush ? control_bits() | kFlushBits : control_bits() & ~kFlushBits);
  }
}

std::vector<std::uint64_t> mode_everywhere() {
  std::vector<std::uint64_t> modes(kThreads);
#pragma omp parallel num_threads(kThreads)
  modes[omp_get_thread_num()] = control_bits();
  return modes;
}

Tensor subnormals(DType dtype, std::int64_t count) {
  return tensor_of_bits(dtype, {count}, {1, 2, 3, 0x55, 0x7F});
}

std::vector<Checker> sensitive_calls() {
  using enum DType;
  Random random(5);
  std::vector<Checker> checkers;
  for (const std::int64_t count : {16, 200'000}) {
    for (const DType dtype : {f32, f16, bf16, f64}) {
      const Tensor out = make_tensor(dtype, {count});
      const Tensor tiny = subnormals(dtype, count);
      const Tensor any = random_tensor(random, dtype, {count});
      checkers.emplace_back(Call{"add", {tiny, tiny}, {0.5}, out});
      checkers.emplace_back(Call{"add", {any, random_tensor(random, i32, {count})}, {1}, out});
      if (count > 16) continue;
      // Numbers and factors are converted before any loop starts.
      checkers.emplace_back(Call{"add", {any, Number(0.1)}, {0.7}, out});
      checkers.emplace_back(Call{"add", {tiny, Number(1e-40)}, {1}, out});
      checkers.emplace_back(
          Call{"addr", {Number(1), tiny, tiny}, {1e-40, 0}, make_tensor(dtype, {count, count})});
      checkers.emplace_back(
          Call{"where", {Number(true), random_tensor(random, f64, {count}), any}, {}, out});
    }
  }
  return checkers;
}

void check_under(int rounding, bool flush) {
  std::vector<Checker> checkers = sensitive_calls();  // The reference needs the default mode.
  const ScopedThreads threads(kThreads);
  set_mode_everywhere(rounding, flush);
  const std::vector<std::uint64_t> modes = mode_everywhere();
  on_every_target([&] {
    for (Checker& checker : checkers) EXPECT_TRUE(checker.check());
  });
  EXPECT_EQ(mode_everywhere(), modes);
  set_mode_everywhere(FE_TONEAREST, false);
}

TEST(FloatMode, FlushToZero) { check_under(FE_TONEAREST, true); }
TEST(FloatMode, RoundUp) { check_under(FE_UPWARD, false); }
TEST(FloatMode, RoundTowardZeroAndFlush) { check_under(FE_TOWARDZERO, true); }

TEST(FloatMode, SurvivesARefusedCall) {
  const Tensor x = make_tensor(DType::f32, {3});
  set_mode_everywhere(FE_DOWNWARD, true);
  const std::uint64_t mode = control_bits();
  EXPECT_THROW(add(x.view(), 1, make_tensor(DType::f32, {4}).view()), ValueError);
  EXPECT_EQ(control_bits(), mode);
  set_mode_everywhere(FE_TONEAREST, false);
}

}  // namespace
}  // namespace tilecast::test
