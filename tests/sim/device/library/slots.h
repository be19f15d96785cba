// Short ways to write a kernel that tries one library call.
#pragma once

#include <vector>

#include "sim/support/bench.h"

namespace tilecast_sim::test {

/// A 4 KiB tensor, the `slot`th in UB, that starts with `values`. The rest is undefined.
template <class T = float>
AscendC::LocalTensor<T> holding(int slot, const std::vector<float>& values = {}) {
  const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, slot * 4096, 4096 / sizeof(T));
  for (std::size_t i = 0; i < values.size(); ++i) tensor.SetValue(i, static_cast<T>(values[i]));
  return tensor;
}

/// Temporary space of just so many bytes.
inline AscendC::LocalTensor<uint8_t> spare(uint32_t bytes = 4096) {
  return holding<uint8_t>(9)[4096 - bytes];
}

template <class T>
void expect_near(const AscendC::LocalTensor<T>& tensor, const std::vector<float>& values,
                 TILECAST_HERE) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    EXPECT_NEAR(static_cast<float>(tensor.GetValue(i)), values[i], sizeof(T) == 2 ? 2e-3 : 1e-5)
        << "at " << i << ", line " << site.position();
  }
}

}  // namespace tilecast_sim::test

/// A test whose body is a kernel, in which nothing may be found.
#define RUNS_CLEAN(Suite, Name)                                     \
  void Name();                                                      \
  TEST(Suite, Name) { EXPECT_THAT(run(Name), testing::IsEmpty()); } \
  void Name()

/// The statements, as a kernel, must have just one finding.
#define FINDS(is_kind, check, ...) \
  EXPECT_THAT(run([&] { __VA_ARGS__; }), testing::ElementsAre(is_kind(Check::check, __LINE__)))
