// Mutex, the queues that are built on it, uncached scalars, and the control register.
#include "sim/dav_3510/rig.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::HasSubstr;
using testing::IsEmpty;

using OrderOn950 = Floats;

template <pipe_t pipe, class Body>
void locked(MutexID id, const Body& body) {
  Mutex::Lock<pipe>(id);
  body();
  Mutex::Unlock<pipe>(id);
}

TEST_F(OrderOn950, AnIdPassesABufferFromPipeToPipe) {
  const auto kernel = [&] {
    for (std::uint64_t tile = 0; tile < 4; ++tile) {
      const MutexID id = tile % 2;
      const auto a = ub_at(256 * id);
      locked<PIPE_MTE2>(id, [&] { DataCopy(a, x.tensor()[64 * tile], 64); });
      locked<PIPE_V>(id, [&] {
        Add(a, a, a, 64);
        Adds(a, a, 1.0F, 64);  // The hardware orders these two.
      });
      locked<PIPE_MTE3>(id, [&] { DataCopy(y.tensor()[64 * tile], a, 64); });
    }
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
  for (int i = 0; i < 256; ++i) ASSERT_EQ(y.values()[i], 2 * i + 1);
}

TEST_F(OrderOn950, OnlyACommonIdOrdersTwoPipes) {
  const std::string text = expect_error(Check::pipe_race, on_950(), [&](bool mended) {
    locked<PIPE_MTE2>(0, [&] { DataCopy(ub_at(0), x.tensor(), 64); });
    blame_next();
    locked<PIPE_MTE3>(mended ? 0 : 1, [&] { DataCopy(y.tensor(), ub_at(0), 64); });
  });
  EXPECT_THAT(text, HasSubstr("the same Mutex id"));
}

TEST_F(OrderOn950, AnUnlockCoversOnlyEarlierWork) {
  expect_error(Check::pipe_race, on_950(), [&](bool mended) {
    Mutex::Lock<PIPE_MTE2>(0);
    if (!mended) Mutex::Unlock<PIPE_MTE2>(0);
    DataCopy(ub_at(0), x.tensor(), 64);
    if (mended) Mutex::Unlock<PIPE_MTE2>(0);
    blame_next();
    locked<PIPE_S>(0, [&] { ub_at(0).GetValue(0); });
  });
}

TEST_F(OrderOn950, TwoSectionsOnOnePipeAreNotOrdered) {
  expect_error(Check::pipe_race, on_950(), [&](bool mended) {
    locked<PIPE_MTE2>(0, [&] { DataCopy(ub_at(0), x.tensor(), 64); });
    if (mended) PipeBarrier<PIPE_MTE2>();
    blame_next();
    locked<PIPE_MTE2>(0, [&] { DataCopy(ub_at(0), y.tensor(), 64); });
  });
}

TEST_F(OrderOn950, LocksAndUnlocksPairUp) {
  const auto fault = [](const Twins& kernel) {
    return expect_error(Check::mutex_misuse, on_950(), kernel);
  };
  const auto no_lock = [](bool mended) {
    if (mended) Mutex::Lock<PIPE_V>(3);
    blame_next();
    Mutex::Unlock<PIPE_V>(3);
  };
  const auto other_pipe = [](bool mended) {
    get_buf(PIPE_V, 3, false);
    blame_next();
    rls_buf(mended ? PIPE_V : PIPE_MTE3, 3, false);
  };
  const auto second_lock = [](bool mended) {
    locked<PIPE_V>(3, [&] {
      blame_next();
      Mutex::Lock<PIPE_MTE3>(mended ? 4 : 3);
      Mutex::Unlock<PIPE_MTE3>(4);
    });
  };
  const auto reserved = [](bool mended) {
    blame_next();
    Mutex::Lock<PIPE_V>(mended ? 27 : 28);
    Mutex::Unlock<PIPE_V>(27);
  };
  const auto left_held = [](bool mended) {
    blame_next();
    Mutex::Lock<PIPE_V>(3);
    if (mended) Mutex::Unlock<PIPE_V>(3);
  };
  EXPECT_THAT(fault(no_lock), HasSubstr("not locked"));
  EXPECT_THAT(fault(other_pipe), HasSubstr("on MTE3, but V holds"));
  EXPECT_THAT(fault(second_lock), HasSubstr("V still holds"));
  EXPECT_THAT(fault(reserved), HasSubstr("0 to 27"));
  EXPECT_THAT(fault(left_held), HasSubstr("nothing unlocks"));
}

TEST_F(OrderOn950, QueuesShareTheIdsAndNeedNoEvents) {
  expect_error(Check::mutex_misuse, on_950(), [&](bool mended) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    EXPECT_EQ(AllocMutexID(), 0);
    pipe.InitBuffer(queue, 26, 32);  // Atlas A2 has event ids for only 8.
    for (std::uint64_t tile = 0; tile < 32; ++tile) {
      auto a = queue.AllocTensor<float>();
      DataCopy(a, x.tensor()[8 * tile], 8);
      queue.EnQue(a);
      a = queue.DeQue<float>();
      DataCopy(y.tensor()[8 * tile], a, 8);
      queue.FreeTensor(a);
    }
    EXPECT_EQ(pipe.AllocMutexID(), 27);
    if (mended) ReleaseMutexID(0);
    blame_next();
    AllocMutexID();
  });
  EXPECT_EQ(y.values(), x.values());
}

TEST_F(OrderOn950, VeccalcInEnQueAndDeQueNamesTheVectorPipe) {
  using enum TPosition;
  expect_error(Check::pipe_race, on_950(), [&](bool mended) {
    TPipe pipe;
    TQueBind<VECIN, VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, x.tensor(), 64);
    queue.EnQue<VECIN, VECCALC>(tile);
    tile = mended ? queue.DeQue<VECIN, VECCALC, float>() : queue.DeQue<VECIN, VECOUT, float>();
    blame_next();
    Adds(tile, tile, 1.0F, 64);
    queue.EnQue<VECCALC, VECOUT>(tile);
    tile = queue.DeQue<VECCALC, VECOUT, float>();
    DataCopy(y.tensor(), tile, 64);
    queue.FreeTensor(tile);
  });
}

TEST_F(OrderOn950, ALoadThatStraysIntoAnUnusedQueueIsOnlyAWarning) {
  const auto kernel = [&] {
    TPipe pipe;
    TBuf<> own;
    TQue<TPosition::VECIN, 1> next;
    pipe.InitBuffer(own, 256);
    pipe.InitBuffer(next, 1, 256);
    auto* start = reinterpret_cast<float*>(own.Get<float>().GetPhyAddr());
    __VEC_SCOPE__ {
      Reg::RegTensor<float> unused;
      Reg::LoadAlign(unused, start + 64);
    }
  };
  const std::vector<Finding> findings = run(on_950(), kernel);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].check, Check::queue_misuse);
  EXPECT_EQ(findings[0].severity, Severity::warning);
}

TEST_F(OrderOn950, AnIdPickedByHandMayBeAQueues) {
  expect_warning(Check::mutex_misuse, on_950(), [](bool mended) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    const MutexID id = mended ? AllocMutexID() : 0;
    blame_next();
    Mutex::Lock<PIPE_V>(id);
    Mutex::Unlock<PIPE_V>(id);
  });
}

TEST_F(OrderOn950, ResetGivesThePoolsIdsBack) {
  const auto kernel = [] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    pipe.InitBufPool(pool, 256);
    for (int round = 0; round < 20; ++round) {
      TQue<TPosition::VECIN, 1> queue;
      pool.InitBuffer(queue, 2, 32);
      pool.Reset();
    }
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
}

TEST_F(OrderOn950, AGroupWaitsForAnotherInEachRound) {
  const Gm<uint8_t> workspace(std::vector<uint8_t>(1024));
  expect_error(Check::flag_misuse, on_950(3), [&](bool mended) {
    GroupBarrier<PipeMode::MTE3_MODE> barrier(static_cast<uint8_t*>(workspace.data()), 2, 1);
    const auto block = static_cast<uint32_t>(GetBlockIdx());
    for (uint32_t round = 0; round < 2; ++round) {
      const auto results = y.tensor()[uint64_t{128} * round];
      if (block == 0) {
        blame_next();
        barrier.Wait(0);
        DataCopy(ub_at(512 * round, 128), results, 128);
      } else if (mended || round == 0 || block == 1) {
        DataCopy(results[uint64_t{64} * (block - 1)], loaded(x, 256 * round), 64);
        barrier.Arrive(block - 1);
      }
    }
  });
}

TEST(Uncached, CoresMayShareALine) {
  const Gm<int32_t> slots(std::vector<int32_t>(16));
  expect_error(Check::cache_line, on_950(2), [&](bool mended) {
    int32_t* own = slots.tensor().GetPhyAddr(GetBlockIdx());
    const auto value = static_cast<int32_t>(7 + GetBlockIdx());
    blame_next();
    mended ? WriteGmByPassDCache(own, value) : slots.tensor().SetValue(GetBlockIdx(), value);
    if (!mended) return;
    EXPECT_EQ(ReadGmByPassDCache(own), value);
  });
  EXPECT_EQ(slots.values()[1], 8);
}

TEST(Uncached, AtomicsOfSeveralCoresDoNotRace) {
  const Gm<uint64_t> words(std::vector<uint64_t>{0, 1, 9});
  const Gm<float> extremes(std::vector<float>{0, 0});
  const auto kernel = [&] {
    const uint64_t ticket = AtomicAdd(words.tensor().GetPhyAddr(0), uint64_t{1});
    AtomicCas(words.tensor().GetPhyAddr(1), uint64_t{1}, 10 + ticket);
    EXPECT_EQ(AtomicExch(words.tensor().GetPhyAddr(2), 10 + ticket), 9 + ticket);
    AtomicMax(extremes.tensor().GetPhyAddr(0), static_cast<float>(ticket));
    AtomicMin(extremes.tensor().GetPhyAddr(1), -static_cast<float>(ticket));
  };
  EXPECT_THAT(run(on_950(4), kernel), IsEmpty());
  EXPECT_THAT(words.values(), testing::ElementsAre(4, 10, 13));
  EXPECT_THAT(extremes.values(), testing::ElementsAre(3, -3));
}

TEST(ControlRegister, Bit53SaturatesIntegersUntilInitSocState) {
  const Gm<int16_t> big(std::vector<int16_t>(16, 30000));
  const auto twice = [&] {
    const auto a = loaded(big, 0, 16);
    Add(a, a, a, 16);
    PipeBarrier<PIPE_ALL>();
    return a.GetValue(0);
  };
  const auto kernel = [&] {
    EXPECT_EQ((GetCtrlSpr<0, 63>()), 0x1001000000000008);
    SetCtrlSpr<53, 53>(1);
    SetCtrlSpr<60, 60>(0);
    EXPECT_EQ(twice(), 32767);
    EXPECT_EQ((GetCtrlSpr<48, 60>()), 0b100001);
    InitSocState();
    EXPECT_EQ(twice(), -5536);
    EXPECT_EQ(get_ctrl(), 0x1001000000000008);
    SetAtomicMax<int32_t>();
    EXPECT_EQ((GetCtrlSpr<6, 10>()), 0b01100);
    ResetCtrlSpr<6, 10>();
    ResetCtrlSpr<48, 48>();
    EXPECT_EQ(get_ctrl(), 0x1000000000000008);
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
}

TEST(ControlRegister, Bit48OutlivesTheKernel) {
  expect_warning(Check::register_state, on_950(), [](bool mended) {
    const int64_t old = GetCtrlSpr<48, 48>();
    blame_next();
    SetCtrlSpr<48, 48>(0);
    InitSocState();
    if (mended) SetCtrlSpr<48, 48>(old);
  });
}

}  // namespace
}  // namespace tilecast_sim::test
