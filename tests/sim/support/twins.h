// A faulty kernel and its corrected twin are one lambda, which is told which of the two to be.
#pragma once

#include <atomic>

#include "sim/support/bench.h"

namespace tilecast_sim::test {

inline std::atomic<int> blamed_line;

/// The finding must be at the line after this call.
inline void blame_next(int line = __builtin_LINE()) { blamed_line = line + 1; }

using Twins = std::function<void(bool mended)>;

/// The faulty twin gets exactly one finding, in the same words on one thread as on several, and the
/// mended twin gets none. Gives the finding's text.
inline std::string expect_finding(Severity severity, Check check, Rig rig, const Twins& kernel) {
  std::vector<std::string> texts;
  for (const int threads : {1, 4}) {
    rig.threads = threads;
    blamed_line = 0;
    const std::vector<Finding> findings = run(rig, [&] { kernel(false); });
    const auto is = severity == Severity::error ? is_error : is_warning;
    EXPECT_THAT(findings, testing::ElementsAre(is(check, blamed_line)));
    texts.push_back(findings.empty() ? "" : to_text(findings[0]));
    EXPECT_THAT(run(rig, [&] { kernel(true); }), testing::IsEmpty());
  }
  EXPECT_EQ(texts[0], texts[1]);
  return texts[0];
}

inline std::string expect_error(Check check, const Rig& rig, const Twins& kernel) {
  return expect_finding(Severity::error, check, rig, kernel);
}

inline std::string expect_warning(Check check, const Rig& rig, const Twins& kernel) {
  return expect_finding(Severity::warning, check, rig, kernel);
}

template <class T = float>
AscendC::LocalTensor<T> ub_at(uint32_t address, uint32_t count = 64) {
  return {AscendC::TPosition::VECCALC, address, count};
}

/// A tensor that holds the start of `from`, with every pipe idle.
template <class T>
AscendC::LocalTensor<T> loaded(const Gm<T>& from, uint32_t address = 0, uint32_t count = 64) {
  const auto tile = ub_at<T>(address, count);
  DataCopy(tile, from.tensor(), count);
  AscendC::PipeBarrier<PIPE_ALL>();
  return tile;
}

template <AscendC::HardEvent event>
void hand_over() {
  AscendC::SetFlag<event>(0);
  AscendC::WaitFlag<event>(0);
}

template <class T>
void flush(const AscendC::GlobalTensor<T>& line) {
  AscendC::DataCacheCleanAndInvalid<T, AscendC::CacheLine::SINGLE_CACHE_LINE>(line);
}

inline AscendC::DataCopyExtParams one_burst(uint32_t bytes) { return {1, bytes, 0, 0, 0}; }

/// 256 floats in and out, which are all initialised.
class Floats : public testing::Test {
 protected:
  Gm<float> x{counting<float>(256)};
  Gm<float> y{std::vector<float>(256)};
};

}  // namespace tilecast_sim::test
