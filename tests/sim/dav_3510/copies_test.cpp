// NDDMA, loop mode, compact padding, signed gaps, and tensors that are declared too large.
#include <random>

#include "sim/dav_3510/rig.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using CopiesOn950 = Floats;

constexpr NdDmaConfig kNearest = {true};
constexpr DataCopyMVType kLoads = DataCopyMVType::OUT_TO_UB;
constexpr DataCopyMVType kStores = DataCopyMVType::UB_TO_OUT;

template <class T>
std::vector<T> start_of(const LocalTensor<T>& tensor, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  std::vector<T> values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = tensor.GetValue(i);
  return values;
}

/// The axes lie in the destination in any order, some with gaps. Gives the destination's size.
uint32_t draw_axes(std::mt19937& random, bool pads, NdDmaLoopInfo<5>& loops) {
  std::array<int, 5> order = {0, 1, 2, 3, 4};
  if (random() % 2 == 0) std::ranges::shuffle(order, random);
  uint32_t size = 1;
  uint64_t dense = 1;
  for (const int axis : order) {
    loops.loopSize[axis] = 1 + random() % 3;
    loops.loopSrcStride[axis] = std::array{uint64_t{0}, dense, dense, uint64_t{7}}[random() % 4];
    dense *= loops.loopSize[axis];
    loops.loopLpSize[axis] = pads && random() % 4 == 0 ? 1 : 0;
    loops.loopRpSize[axis] = pads && random() % 4 == 0 ? 1 : 0;
    loops.loopDstStride[axis] = size + (random() % 8 == 0 ? 1 : 0);
    size = loops.loopDstStride[axis] *
           (loops.loopLpSize[axis] + loops.loopSize[axis] + loops.loopRpSize[axis]);
  }
  return size;
}

/// The definition, one element at a time.
template <class T>
void apply(const NdDmaParams<T, 5>& params, bool nearest, int axis, const T* from, T* to) {
  if (axis < 0) {
    *to = from != nullptr ? *from : params.constantValue;
    return;
  }
  const NdDmaLoopInfo<5>& loops = params.loopInfo;
  const int64_t size = loops.loopSize[axis];
  for (int64_t i = -loops.loopLpSize[axis]; i < size + loops.loopRpSize[axis]; ++i) {
    const int64_t source = std::clamp<int64_t>(i, 0, size - 1);
    const bool is_constant = from == nullptr || (source != i && !nearest);
    apply<T>(params, nearest, axis - 1,
             is_constant ? nullptr : from + source * loops.loopSrcStride[axis],
             to + (i + loops.loopLpSize[axis]) * loops.loopDstStride[axis]);
  }
}

template <class T>
void expect_nddma_as_defined() {
  constexpr uint32_t kRoom = 8192;
  std::mt19937 random(sizeof(T));
  const std::vector<T> values = counting<T>(kRoom, 1);
  const Gm<T> source(values);
  for (int trial = 0; trial < 60; ++trial) {
    const bool nearest = sizeof(T) != 8 && trial % 3 == 2;
    NdDmaParams<T, 5> params = {{}, sizeof(T) == 8 ? T{0} : T{99}};
    const uint32_t size = round_up(draw_axes(random, trial % 3 != 0, params.loopInfo), 32);
    ASSERT_LE(size, kRoom);
    std::vector<T> expected(values.begin(), values.begin() + size);
    const Gm<T> result(expected);
    apply(params, nearest, 4, values.data(), expected.data());
    const auto kernel = [&] {
      const auto tile = loaded(source, 0, size);
      nearest ? DataCopy<T, 5, kNearest>(tile, source.tensor(), params)
              : DataCopy(tile, source.tensor(), params);
      PipeBarrier<PIPE_ALL>();
      DataCopy(result.tensor(), tile, size);
    };
    ASSERT_THAT(run(on_950(), kernel), IsEmpty()) << trial;
    ASSERT_EQ(result.values(), expected) << trial;
  }
}

TEST(NdDma, MovesWhatItsDefinitionSays) {
  expect_nddma_as_defined<uint8_t>();
  expect_nddma_as_defined<int16_t>();
  expect_nddma_as_defined<int32_t>();
  expect_nddma_as_defined<int64_t>();
}

TEST_F(CopiesOn950, TheConfigsPaddingReplacesThatOfEachAxis) {
  static constexpr MultiCopyConfig kBorder = {false, 1, 0};
  const auto kernel = [&] {
    const MultiCopyParams<float, 2> params = {{{1, 0}, {1, 3}, {2, 1}, {9, 9}, {9, 9}}, -1};
    DataCopy<float, 2, kBorder>(ub_at(0), x.tensor()[5], params);
    EXPECT_THAT(start_of(ub_at(0), 6), ElementsAre(-1, -1, -1, -1, 5, 6));
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
}

TEST_F(CopiesOn950, NdDmaFaults) {
  const auto fault = [&](Check check, const NdDmaLoopInfo<2>& wrong,
                         const NdDmaLoopInfo<2>& right) {
    expect_error(check, on_950(), [&](bool mended) {
      blame_next();
      DataCopy(ub_at(0), x.tensor(), NdDmaParams<float, 2>{mended ? right : wrong, 0});
    });
  };
  const NdDmaLoopInfo<2> plain = {{1, 8}, {1, 8}, {8, 8}};
  fault(Check::overlap, {{1, 8}, {1, 7}, {8, 8}}, plain);
  fault(Check::overlap, {{1, 8}, {1, 8}, {8, 4}, {1, 0}}, {{1, 8}, {1, 9}, {8, 4}, {1, 0}});
  fault(Check::overlap, {{1, 8}, {2, 3}, {4, 3}}, {{1, 8}, {2, 3}, {3, 3}});
  fault(Check::overlap, {{1, 8}, {0, 0}, {999999, 999999}}, plain);
  fault(Check::bad_parameter, {{1, ~0ULL}, {1, 8}, {8, 8}}, plain);
  fault(Check::bad_parameter, {{1, 8}, {1, 1 << 20}, {8, 2}}, plain);
  fault(Check::bad_parameter, {{0, 0}, {1, 8}, {1 << 20, 1}}, plain);
  fault(Check::out_of_bounds, {{1, 8}, {1, 8}, {8, 9}}, plain);
  fault(Check::out_of_bounds, {{0, 0}, {1, 999999}, {999999, 999999}}, plain);
  fault(Check::out_of_bounds, {{1, 64}, {1, 8}, {8, 8}}, plain);
}

TEST_F(CopiesOn950, NdDmaWritesOnlyItsElements) {
  expect_error(Check::uninitialized, on_950(), [&](bool mended) {
    DataCopy(ub_at(0), x.tensor(), NdDmaParams<float, 1>{{{0}, {2}, {8}}, 0});
    PipeBarrier<PIPE_ALL>();
    blame_next();
    ub_at(0).GetValue(mended ? 4 : 5);
  });
}

TEST_F(CopiesOn950, NdDmaDoesNotSeeWhatAnotherCoreWrote) {
  const auto kernel = [&](bool was_cached) {
    return [&, was_cached](bool mended) {
      const NdDmaParams<float, 1> row = {{{1}, {1}, {64}}, 0};
      if (was_cached) DataCopy(ub_at(256), y.tensor(), row);
      SyncAll();
      if (GetBlockIdx() == 0) DataCopy(y.tensor(), loaded(x), 64);
      SyncAll();
      if (mended) NdDmaDci();
      blame_next();
      DataCopy(ub_at(256), y.tensor(), row);
    };
  };
  expect_error(Check::cache_line, on_950(2), kernel(true));
  expect_warning(Check::cache_line, on_950(2), kernel(false));
}

TEST_F(CopiesOn950, LoopModeRepeatsEachWay) {
  const auto kernel = [&] {
    SetLoopModePara({2, 3, 40, 32, 200, 128}, kLoads);  // The turns lie between the bursts.
    DataCopyPad(ub_at(0, 96), x.tensor(), DataCopyExtParams(2, 4, 8, 1, 0), {});
    ResetLoopModePara(kLoads);
    PipeBarrier<PIPE_ALL>();
    SetLoopModePara({4, 3, 32, 4, 128, 16}, kStores);
    DataCopyPad(y.tensor(), ub_at(0, 96), one_burst(4));
    InitSocState();
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
  std::vector<float> expected = {0, 10, 3, 13, 50, 60, 53, 63, 100, 110, 103, 113};
  expected.resize(256);
  EXPECT_EQ(y.values(), expected);
}

TEST_F(CopiesOn950, LoopModeFaults) {
  const LoopModeParams right = {2, 2, 32, 32, 64, 64};
  const auto fault = [&](Check check, const LoopModeParams& wrong) {
    expect_error(check, on_950(), [&](bool mended) {
      const auto tile = loaded(x);
      blame_next();
      SetLoopModePara(mended ? right : wrong, kStores);
      if (check != Check::bad_parameter) blame_next();
      DataCopy(y.tensor(), tile, 8);
      ResetLoopModePara(kStores);
    });
  };
  fault(Check::overlap, {2, 2, 32, 32, 64, 32});
  fault(Check::overlap, {999999, 999999, 0, 0, 0, 0});
  fault(Check::out_of_bounds, {999999, 999999, 0, 32, 0, 1ULL << 39});
  fault(Check::bad_parameter, {2, 2, 8, 32, 64, 64});
  fault(Check::bad_parameter, {1 << 21, 1, 0, 32, 0, 0});
  fault(Check::bad_parameter, {2, 2, 32, 32, 64, 1ULL << 40});
  expect_warning(Check::register_state, on_950(), [&](bool mended) {
    blame_next();
    SetLoopModePara(right, kLoads);
    ResetLoopModePara(mended ? kLoads : kStores);
  });
}

TEST_F(CopiesOn950, CompactPaddingPacksTheBursts) {
  const auto kernel = [&] {
    DataCopyPad<float, PaddingMode::Compact>(ub_at(0), x.tensor(), {3, 8, 32, 77, 0},
                                             DataCopyPadExtParams<float>(true, 2, 2, -1));
    EXPECT_THAT(start_of(ub_at(0), 8), ElementsAre(0, 1, 10, 11, 20, 21, -1, -1));
    DataCopyPad<float, PaddingMode::Compact>(y.tensor(), ub_at(0), {2, 12, 77, 4, 0});
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
  std::vector<float> expected = {0, 1, 10, 0, 11, 20, 21};
  expected.resize(256);
  EXPECT_EQ(y.values(), expected);
}

TEST_F(CopiesOn950, OnlyALoadStepsBackAndByOneBurstAtMost) {
  expect_error(Check::bad_parameter, on_950(), [&](bool mended) {
    blame_next();
    DataCopyPad(ub_at(0), x.tensor()[9], DataCopyExtParams(3, 32, mended ? -32 : -36, 0, 0), {});
    if (!mended) return;
    EXPECT_EQ(start_of(ub_at(0), 24)[17], 10);
  });
  expect_error(Check::bad_parameter, on_950(), [&](bool mended) {
    blame_next();
    DataCopyPad(y.tensor(), loaded(x), DataCopyExtParams(2, 32, 0, mended ? 0 : -4, 0));
  });
  expect_error(Check::bad_parameter, on_950(), [&](bool mended) {
    blame_next();
    DataCopyPad(ub_at(0), x.tensor(), DataCopyExtParams(2, 32, 0, mended ? 1 : 65536, 0), {});
  });
}

TEST_F(CopiesOn950, CoresThatWriteTheSameBytesGetAnErrorOnlyIfTheValuesDiffer) {
  const auto with_values_from = [&](std::array<int, 3> starts) {
    return [&, starts](bool mended) {
      const auto tile = loaded(x)[starts.at(GetBlockIdx())];
      blame_next();
      DataCopy(y.tensor()[mended ? 8 * GetBlockIdx() : 0], tile, 8);
    };
  };
  EXPECT_THAT(expect_warning(Check::core_race, on_950(3), with_values_from({8, 8, 8})),
              HasSubstr("same values"));
  expect_error(Check::core_race, on_950(3), with_values_from({0, 8, 8}));
  expect_error(Check::core_race, on_950(3), with_values_from({8, 0, 8}));
  expect_error(Check::core_race, on_950(3), with_values_from({8, 8, 0}));
}

TEST_F(CopiesOn950, ASecondCopyToTheSameBytesGetsAnErrorOnlyIfTheValuesDiffer) {
  const auto then_from = [&](int start) {
    return [&, start](bool mended) {
      const auto tile = loaded(x);
      DataCopy(y.tensor(), tile[8], 8);
      if (mended) PipeBarrier<PIPE_MTE3>();
      blame_next();
      DataCopy(y.tensor(), tile[start], 8);
    };
  };
  expect_warning(Check::pipe_race, on_950(), then_from(8));
  expect_error(Check::pipe_race, on_950(), then_from(16));
}

TEST_F(CopiesOn950, BoundsAreCheckedAtTheAccess) {
  constexpr uint32_t kLastRepeat = (248 << 10) - 256;
  const std::string text = expect_error(Check::ub_overflow, on_950(), [&](bool mended) {
    blame_next();
    DataCopy(ub_at(kLastRepeat, 256), x.tensor(), mended ? 64 : 72);
  });
  EXPECT_THAT(text, AllOf(HasSubstr("253952"), HasSubstr("release the reserved")));
  expect_error(Check::out_of_bounds, on_950(), [&](bool mended) {
    auto tile = ub_at(0, 256);
    tile.SetBufferLen(mended ? 72 : 64);
    blame_next();
    DataCopy(tile, x.tensor(), 72);
  });
}

TEST_F(CopiesOn950, ATilePastItsTBufIsAnErrorOnlyIfABufferFollows) {
  const auto through_second_tile = [&](bool is_followed) {
    return [&, is_followed](bool mended) {
      TPipe pipe;
      TBuf<> tiles;
      TBuf<> next;
      pipe.InitBuffer(tiles, mended ? 512 : 256);
      if (is_followed) pipe.InitBuffer(next, 256);
      const LocalTensor<float> second = tiles.Get<float>()[64];
      blame_next();
      DataCopy(second, x.tensor(), 64);
      if (is_followed) return;
      PipeBarrier<PIPE_ALL>();
      DataCopy(y.tensor(), second, 64);
    };
  };
  expect_warning(Check::out_of_bounds, on_950(), through_second_tile(false));
  expect_error(Check::out_of_bounds, on_950(), through_second_tile(true));
}

TEST_F(CopiesOn950, AWriteOverTheEndOfATBufIsAnErrorOnlyIfABufferFollows) {
  const auto overrun = [&](bool is_followed) {
    return [&, is_followed](bool mended) {
      TPipe pipe;
      TBuf<> tile;
      TBuf<> next;
      pipe.InitBuffer(tile, mended ? 256 : 128);
      if (is_followed) pipe.InitBuffer(next, 256);
      blame_next();
      DataCopy(tile.Get<float>(), x.tensor(), 64);
    };
  };
  expect_warning(Check::out_of_bounds, on_950(), overrun(false));
  expect_error(Check::out_of_bounds, on_950(), overrun(true));
}

}  // namespace
}  // namespace tilecast_sim::test
