#include "ascend/shipped/device/words.h"

#include "sim/support/bench.h"

namespace tilecast::ascend {
namespace {

using tilecast_sim::test::counting;
using tilecast_sim::test::Gm;

/// The high words are the low ones, a block further on. So the most elements fit in UB.
void join_counting(std::uint32_t count) {
  const Gm<std::int32_t> planes(counting<std::int32_t>(count + 8));
  const Gm<std::int32_t> pairs(2 * std::size_t{count});
  const auto kernel = [&] {
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 4 * (3 * count + 8));
    const Words to = buffer.Get<std::int32_t>();
    const Words low = to[2 * count];
    AscendC::DataCopy(low, planes.tensor(), count + 8);
    AscendC::PipeBarrier<PIPE_ALL>();
    join_words(to, low, low[8], count);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(pairs.tensor(), to, 2 * count);
  };
  EXPECT_THAT(tilecast_sim::test::run({.auto_sync = false}, kernel), testing::IsEmpty());
  std::vector<std::int32_t> expected;
  for (const std::int32_t word : counting<std::int32_t>(count))
    expected.insert(expected.end(), {word, word + 8});
  EXPECT_EQ(pairs.values(), expected);
}

TEST(Words, JoinsOneRepeatOrAllThatFit) {
  join_counting(64);
  join_counting(64 * 255);
}

}  // namespace
}  // namespace tilecast::ascend
