// pipe-race, core-race and cache-line.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using PipeRace = Floats;
using CoreRace = Floats;
using CacheLines = Floats;

/// Reads or writes the first block of UB. `turn` keeps the other operands of two calls apart.
void touch(Pipe pipe, bool writes, const GlobalTensor<float>& gm, int turn) {
  const auto shared = ub_at(0, 8);
  const auto own = ub_at(32 * turn, 8);
  if (pipe == Pipe::mte2) {
    blame_next();
    DataCopy(shared, gm[16 * turn], 8);
  } else if (pipe == Pipe::mte3) {
    blame_next();
    DataCopy(gm[16 * turn], shared, 8);
  } else if (pipe == Pipe::vector) {
    blame_next();
    Add(writes ? shared : own, writes ? own : shared, own, 8);
  } else if (writes) {
    blame_next();
    shared.SetValue(1, 1);
  } else {
    blame_next();
    shared.GetValue(1);
  }
}

TEST_F(PipeRace, EveryPairOfAccessesToUb) {
  struct Use {
    Pipe pipe;
    pipe_t name;
    bool writes;
  };
  const Use uses[] = {{Pipe::mte2, PIPE_MTE2, true}, {Pipe::mte3, PIPE_MTE3, false},
                      {Pipe::vector, PIPE_V, true},  {Pipe::vector, PIPE_V, false},
                      {Pipe::scalar, PIPE_S, true},  {Pipe::scalar, PIPE_S, false}};
  for (const Use& first : uses) {
    for (const Use& second : uses) {
      const auto kernel = [&](bool mended) {
        loaded(x);
        touch(first.pipe, first.writes, y.tensor(), 1);
        if (mended && first.pipe == second.pipe) {
          pipe_barrier(first.name);
        } else if (mended) {
          ::set_flag(first.name, second.name, EVENT_ID1);
          ::wait_flag(first.name, second.name, EVENT_ID1);
        }
        touch(second.pipe, second.writes, y.tensor(), 2);
      };
      const bool in_order = first.name == PIPE_S && (second.name == PIPE_S || !first.writes);
      const bool conflict = (first.writes || second.writes) && !in_order;
      const bool automatic = first.name == PIPE_S || second.name == PIPE_S ||
                             (first.name == PIPE_V && second.name == PIPE_V);
      for (const bool auto_sync : {false, true}) {
        SCOPED_TRACE(
            fmt::format("{} then {}, auto-sync {}", &first - uses, &second - uses, auto_sync));
        if (conflict && !(auto_sync && automatic)) {
          expect_error(Check::pipe_race, {.auto_sync = auto_sync}, kernel);
        } else {
          EXPECT_THAT(run({.auto_sync = auto_sync}, [&] { kernel(false); }), IsEmpty());
        }
      }
    }
  }
}

TEST_F(PipeRace, OneMissingFlagIsOneFinding) {
  const auto text = expect_error(Check::pipe_race, {}, [&](bool mended) {
    DataCopy(ub_at(0), x.tensor(), 64);
    if (mended) hand_over<HardEvent::MTE2_V>();
    blame_next();
    Add(ub_at(256), ub_at(0), ub_at(0), 64);
    Add(ub_at(512), ub_at(0), ub_at(0), 64);
  });
  EXPECT_THAT(text, HasSubstr("SetFlag<HardEvent::MTE2_V>"));
}

TEST_F(PipeRace, AFlagCoversOnlyWhatCameBeforeItsSet) {
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    if (!mended) SetFlag<HardEvent::MTE2_MTE3>(0);
    DataCopy(ub_at(0), x.tensor(), 64);
    if (mended) SetFlag<HardEvent::MTE2_MTE3>(0);
    WaitFlag<HardEvent::MTE2_MTE3>(0);
    blame_next();
    DataCopy(y.tensor(), ub_at(0), 64);
  });
}

TEST_F(PipeRace, OrderPassesThroughAThirdPipe) {
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    DataCopy(ub_at(0), x.tensor(), 64);
    hand_over<HardEvent::MTE2_V>();
    if (mended) hand_over<HardEvent::V_MTE3>();
    PipeBarrier<PIPE_MTE3>();
    blame_next();
    DataCopy(y.tensor(), ub_at(0), 64);
  });
}

template <class Queue>
void copy_through(const GlobalTensor<float>& to, const GlobalTensor<float>& from) {
  TPipe pipe;
  Queue queue;
  pipe.InitBuffer(queue, 1, 256);
  auto tile = queue.template AllocTensor<float>();
  DataCopy(tile, from, 64);
  queue.EnQue(tile);
  tile = queue.template DeQue<float>();
  blame_next();
  DataCopy(to, tile, 64);
  queue.FreeTensor(tile);
}

TEST_F(PipeRace, AQueueOrdersOnlyItsOwnPipes) {
  for (const auto faulty :
       {copy_through<TQue<TPosition::VECIN, 1>>, copy_through<TQue<TPosition::VECOUT, 1>>}) {
    expect_error(Check::pipe_race, {}, [&](bool mended) {
      const auto sound = copy_through<TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>>;
      (mended ? sound : faulty)(y.tensor(), x.tensor());
    });
  }
}

TEST_F(PipeRace, InGm) {
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    DataCopy(y.tensor(), loaded(x), 64);
    if (mended) hand_over<HardEvent::MTE3_MTE2>();
    blame_next();
    DataCopy(ub_at(256), y.tensor()[63], 8);
  });
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    const auto tile = loaded(x);
    DataCopy(y.tensor(), tile, 8);
    if (mended) PipeBarrier<PIPE_MTE3>();
    blame_next();
    DataCopy(y.tensor()[5], tile, 8);
  });
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    const auto tile = loaded(x);
    DataCopy(ub_at(256), y.tensor(), DataCopyParams(2, 1, 1, 0));
    blame_next();
    DataCopy(y.tensor()[mended ? 8 : 16], tile, 8);
  });
}

TEST_F(CoreRace, OverlappingWrites) {
  const auto text = expect_error(Check::core_race, {.blocks = 8}, [&](bool mended) {
    const auto tile = loaded(x);
    blame_next();
    DataCopyPad(y.tensor()[5 * GetBlockIdx()], tile, one_burst(mended ? 20 : 32));
  });
  EXPECT_THAT(text, HasSubstr("bytes 20 to 31 of a 1024-byte allocation, which core 0 writes"));
}

TEST_F(CoreRace, ReadWithoutABarrier) {
  expect_error(Check::core_race, {.blocks = 3}, [&](bool mended) {
    if (GetBlockIdx() == 1) DataCopy(y.tensor(), loaded(x), 8);
    if (mended) SyncAll();
    blame_next();
    if (GetBlockIdx() != 1) DataCopy(ub_at(0), y.tensor(), 8);
  });
}

TEST_F(CoreRace, OnlyAtomicCopiesMayShareBytes) {
  expect_error(Check::core_race, {.blocks = 3}, [&](bool mended) {
    const auto tile = loaded(x);
    if (mended || GetBlockIdx() != 0) SetAtomicAdd<float>();
    blame_next();
    DataCopy(y.tensor(), tile, 8);
    SetAtomicNone();
  });
}

TEST_F(CoreRace, AHandMadeBarrierRunsAndIsAWarning) {
  const auto findings = run({.blocks = 3}, [&] {
    y.tensor().SetValue(16 * GetBlockIdx(), 1);
    flush(y.tensor()[16 * GetBlockIdx()]);
    for (float arrived = 0; arrived < 3;) {
      arrived = 0;
      for (int core = 0; core < 3; ++core) {
        flush(y.tensor()[16 * core]);
        blame_next();
        arrived += y.tensor().GetValue(16 * core);
      }
    }
  });
  EXPECT_THAT(findings, ElementsAre(is_warning(Check::core_race, blamed_line)));
}

TEST_F(CoreRace, RereadingAnInputIsNotPolling) {
  const auto kernel = [&] {
    float sum = 0;
    for (int i = 0; i < 2000; ++i) sum += x.tensor().GetValue(i < 1000 ? 1 : i % 2);
    y.tensor().SetValue(16 * GetBlockIdx(), sum);
  };
  EXPECT_THAT(run({.blocks = 2}, kernel), IsEmpty());
  EXPECT_EQ(y.values()[16], 1500);
}

TEST_F(CacheLines, StoresOfSeveralCoresIntoOneLine) {
  expect_error(Check::cache_line, {.blocks = 4}, [&](bool mended) {
    blame_next();
    y.tensor().SetValue(GetBlockIdx() * (mended ? 16 : 3), 1);
    flush(y.tensor()[GetBlockIdx() * (mended ? 16 : 3)]);
  });
}

TEST_F(CacheLines, ScalarTailBesideAnotherCoresCopy) {
  for (const int copier : {0, 1}) {
    expect_error(Check::cache_line, {.blocks = 2}, [&](bool mended) {
      const int body = mended ? 16 : 24;
      if (GetBlockIdx() == copier) return DataCopy(y.tensor(), loaded(x), body);
      blame_next();
      y.tensor().SetValue(body, 1);
    });
  }
}

TEST_F(CacheLines, ScalarTailOnTheSameCoreMustWaitForTheCopy) {
  expect_error(Check::cache_line, {}, [&](bool mended) {
    {
      std::optional<TPipe> pipe;
      if (mended) pipe.emplace();
      DataCopy(y.tensor(), loaded(x), 24);
    }
    blame_next();
    y.tensor().SetValue(24, 1);
  });
}

TEST_F(CacheLines, CopyThatMeetsAnUnflushedStore) {
  for (const bool copy_reads : {false, true}) {
    expect_error(Check::cache_line, {}, [&](bool mended) {
      const auto tile = loaded(x);
      blame_next();
      y.tensor().SetValue(8, 1);
      if (mended) flush(y.tensor());
      PipeBarrier<PIPE_ALL>();
      copy_reads ? DataCopy(tile, y.tensor(), 16) : DataCopy(y.tensor(), tile, 8);
    });
  }
}

TEST_F(CacheLines, StaleReadAfterACopy) {
  for (const int blocks : {1, 2}) {
    expect_error(Check::cache_line, {.blocks = blocks}, [&](bool mended) {
      y.tensor().GetValue(15);
      if (GetBlockIdx() == blocks - 1) DataCopy(y.tensor(), loaded(x), 8);
      SyncAll();
      if (mended) flush(y.tensor());
      blame_next();
      y.tensor().GetValue(0);
    });
  }
}

TEST_F(CacheLines, SyncAllDoesNotFlush) {
  for (const bool other_reads : {false, true}) {
    expect_error(Check::cache_line, {.blocks = 2}, [&](bool mended) {
      const auto tile = loaded(x);
      blame_next();
      if (GetBlockIdx() == 0) y.tensor().SetValue(8, 1);
      if (mended) flush(y.tensor());
      SyncAll();
      if (GetBlockIdx() == 0) return;
      other_reads ? DataCopy(tile, y.tensor(), 16) : DataCopy(y.tensor(), tile, 8);
    });
  }
}

}  // namespace
}  // namespace tilecast_sim::test
