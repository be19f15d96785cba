// queue-misuse and flag-misuse, with everything that would hang the card.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

using QueueMisuse = Floats;
using FlagMisuse = Floats;

struct Inputs {
  explicit Inputs(uint8_t buffers = 1) { pipe.InitBuffer(queue, buffers, 256); }

  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
};

TEST_F(QueueMisuse, NoFreeBuffer) {
  expect_error(Check::queue_misuse, {.blocks = 3}, [](bool mended) {
    Inputs in;
    for (int i = 0; i < 2; ++i) {
      blame_next();
      auto tile = in.queue.AllocTensor<float>();
      if (mended) in.queue.FreeTensor(tile);
    }
  });
}

TEST_F(QueueMisuse, APoolIsDealtOutAgainOnlyAfterReset) {
  expect_error(Check::ub_overflow, {}, [&](bool mended) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBufPool(pool, 256);
    for (int round = 0; round < 70; ++round) {
      blame_next();
      pool.InitBuffer(queue, 1, 256);
      auto tile = queue.AllocTensor<float>();
      queue.FreeTensor(tile);
      if (mended) pool.Reset();
    }
    pipe.InitBuffer(queue, 1, 256);
  });
}

TEST_F(QueueMisuse, TooManyBuffersInAPool) {
  expect_error(Check::queue_misuse, {}, [](bool mended) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC, 2> pool;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBufPool(pool, 256);
    blame_next();
    pool.InitBuffer(queue, mended ? 2 : 3, 32);
  });
}

TEST_F(QueueMisuse, TilingAllThatTheHostIsToldOfLeavesTemporarySpace) {
  expect_error(Check::ub_overflow, {}, [](bool mended) {
    TPipe pipe;
    TBuf<> all;
    pipe.InitBuffer(all, TOTAL_UB_SIZE - (mended ? 256 : 128));
    const auto tile = all.Get<float>();
    Duplicate(tile, 1.0F, 64);
    blame_next();
    Sigmoid(tile[64], tile, 64);
  });
}

TEST(Pools, NestAndShare) {
  const auto findings = run({}, [] {
    TPipe pipe;
    std::array<TBufPool<TPosition::VECCALC>, 4> pools;
    pipe.InitBufPool(pools[0], 100);
    pipe.InitBufPool(pools[1], 128, pools[0]);
    pools[0].InitBufPool(pools[2], 32);
    pipe.InitBufPool(pools[3], 32);
    std::vector<uint32_t> addresses;
    for (auto& pool : pools) {
      TBuf<> buffer;
      pool.InitBuffer(buffer, 32);
      addresses.push_back(static_cast<uint32_t>(buffer.Get<float>().GetPhyAddr()));
    }
    EXPECT_THAT(addresses, ElementsAre(32, 0, 0, 128));
  });
  EXPECT_THAT(findings, testing::IsEmpty());
}

TEST_F(QueueMisuse, EmptyQueue) {
  expect_error(Check::queue_misuse, {}, [](bool mended) {
    Inputs in;
    auto tile = in.queue.AllocTensor<float>();
    if (mended) in.queue.EnQue(tile);
    blame_next();
    tile = in.queue.DeQue<float>();
    in.queue.FreeTensor(tile);
  });
}

TEST_F(QueueMisuse, FullQueue) {
  expect_error(Check::queue_misuse, {}, [](bool mended) {
    Inputs in(2);
    const int tiles = mended ? 1 : 2;
    blame_next();
    for (int i = 0; i < tiles; ++i) in.queue.EnQue(in.queue.AllocTensor<float>());
    for (int i = 0; i < tiles; ++i) {
      auto tile = in.queue.DeQue<float>();
      in.queue.FreeTensor(tile);
    }
  });
}

TEST_F(QueueMisuse, UseAfterFreeTensor) {
  expect_error(Check::queue_misuse, {}, [&](bool mended) {
    Inputs in;
    auto tile = in.queue.AllocTensor<float>();
    if (!mended) in.queue.FreeTensor(tile);
    blame_next();
    DataCopy(tile, x.tensor(), 8);
    if (mended) in.queue.FreeTensor(tile);
  });
}

TEST_F(QueueMisuse, AReadAfterFreeTensorIsAWarningOnThePipeThatFillsTheQueue) {
  const auto read_late = []<TPosition position>(bool mended) {
    TPipe pipe;
    TQue<position, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    auto tile = queue.template AllocTensor<float>();
    Duplicate(tile, 1.0F, 64);
    PipeBarrier<PIPE_V>();
    if (!mended) queue.FreeTensor(tile);
    blame_next();
    Abs(ub_at(1024), tile, 64);
    if (mended) queue.FreeTensor(tile);
  };
  expect_warning(Check::queue_misuse, {},
                 [&](bool mended) { read_late.operator()<TPosition::VECOUT>(mended); });
  expect_error(Check::queue_misuse, {},
               [&](bool mended) { read_late.operator()<TPosition::VECIN>(mended); });
}

TEST_F(QueueMisuse, FreedTwice) {
  expect_error(Check::queue_misuse, {}, [](bool mended) {
    Inputs in;
    auto tile = in.queue.AllocTensor<float>();
    if (!mended) in.queue.FreeTensor(tile);
    blame_next();
    in.queue.FreeTensor(tile);
  });
}

TEST_F(QueueMisuse, FreedToAnotherQueue) {
  expect_error(Check::queue_misuse, {}, [&](bool mended) {
    Inputs in;
    TQue<TPosition::VECOUT, 1> other;
    in.pipe.InitBuffer(other, 1, 32);
    for (int i = 0; i < 2; ++i) {
      auto tile = in.queue.AllocTensor<float>();
      DataCopy(tile, x.tensor(), 8);
      in.queue.EnQue(tile);
      tile = in.queue.DeQue<float>();
      blame_next();
      mended ? in.queue.FreeTensor(tile) : other.FreeTensor(tile);
    }
  });
}

TEST_F(QueueMisuse, NeverDequeued) {
  expect_error(Check::queue_misuse, {}, [](bool mended) {
    Inputs in;
    auto tile = in.queue.AllocTensor<float>();
    blame_next();
    in.queue.EnQue(tile);
    if (mended) in.queue.FreeTensor(tile = in.queue.DeQue<float>());
  });
}

TEST_F(QueueMisuse, NeverFreedIsAWarning) {
  expect_warning(Check::queue_misuse, {}, [](bool mended) {
    Inputs in;
    blame_next();
    auto tile = in.queue.AllocTensor<float>();
    if (mended) in.queue.FreeTensor(tile);
  });
}

TEST_F(QueueMisuse, QueueWithoutBuffers) {
  for (const bool is_reset : {false, true}) {
    expect_error(Check::queue_misuse, {}, [&](bool mended) {
      Inputs in;
      if (!mended && is_reset) in.pipe.Reset();
      if (!mended && !is_reset) in.queue = {};
      blame_next();
      auto tile = in.queue.AllocTensor<float>();
      in.queue.FreeTensor(tile);
    });
  }
}

TEST_F(QueueMisuse, SecondPipe) {
  expect_error(Check::queue_misuse, {}, [](bool mended) {
    Inputs in;
    if (mended) in.pipe.Destroy();
    blame_next();
    const TPipe second;
  });
}

TEST_F(FlagMisuse, WaitWithoutASet) {
  expect_error(Check::flag_misuse, {}, [](bool mended) {
    SetFlag<HardEvent::V_S>(mended ? 1 : 0);
    blame_next();
    WaitFlag<HardEvent::V_S>(1);
  });
}

TEST_F(FlagMisuse, SetWithoutAWait) {
  expect_error(Check::flag_misuse, {}, [](bool mended) {
    TQueSync<PIPE_V, PIPE_S> sync;
    blame_next();
    sync.SetFlag(0);
    if (mended) WaitFlag<HardEvent::V_S>(0);
  });
}

TEST_F(FlagMisuse, TwoFetchesNameTheSameId) {
  expect_error(Check::flag_misuse, {}, [](bool mended) {
    TPipe pipe;
    constexpr auto event = HardEvent::MTE2_V;
    const auto first = mended ? pipe.AllocEventID<event>() : pipe.FetchEventID<event>();
    const auto second = pipe.FetchEventID(event);
    SetFlag<event>(first);
    blame_next();
    SetFlag<event>(second);
    WaitFlag<event>(first);
    WaitFlag<event>(second);
  });
}

TEST_F(FlagMisuse, IdsOutOfRangeOrReserved) {
  for (const int id : {-1, 6, 7, 8}) {
    const Severity severity = id == 6 || id == 7 ? Severity::warning : Severity::error;
    expect_finding(severity, Check::flag_misuse, {}, [id](bool mended) {
      const int used = mended ? 5 : id;
      blame_next();
      SetFlag<HardEvent::V_S>(used), WaitFlag<HardEvent::V_S>(used);
    });
  }
}

TEST_F(FlagMisuse, MoreThanEightBuffersForAPosition) {
  expect_error(Check::flag_misuse, {}, [](bool mended) {
    Inputs in(mended ? 8 : 9);
    for (int i = 0; i < 20; ++i) {
      auto tile = in.queue.AllocTensor<float>();
      blame_next();
      in.queue.FreeTensor(tile);
    }
  });
}

TEST_F(FlagMisuse, ABlockThatSkipsSyncAll) {
  expect_error(Check::flag_misuse, {.blocks = 4}, [](bool mended) {
    blame_next();
    if (mended || GetBlockIdx() != 2) SyncAll();
  });
}

TEST_F(FlagMisuse, PollingForAValueThatNobodyWrites) {
  const auto findings = run([&] {
    blame_next();
    while (y.tensor().GetValue(0) == 0) flush(y.tensor());
  });
  EXPECT_THAT(findings, ElementsAre(is_error(Check::flag_misuse, blamed_line)));
}

}  // namespace
}  // namespace tilecast_sim::test
