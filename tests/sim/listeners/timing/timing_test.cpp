#include <unistd.h>

#include "bench/calibration/calibration.h"
#include "sim/listeners/timing/profile_file.h"
#include "sim/listeners/timing/profiled.h"
#include "tilecast_sim/device_rules.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using calibration::Buffer;

constexpr double kCyclesPerUs = 1850;
constexpr uint32_t kTile = 8192;  // Floats, which make 32 KiB and 128 repeats.

Profile timed(int blocks, const std::function<void()>& kernel) {
  return calibration::profile("910B1", blocks, kernel);
}

Profile drawn(int blocks, const std::function<void()>& kernel) {
  return profiled(Detail::timeline, {.blocks = blocks}, kernel);
}

double running_us(const Profile& profile) { return profile.microseconds - profile.launch_us; }
double busy_us(const Profile& profile, Pipe pipe) { return profile.busy_us[index_of(pipe)]; }
LocalTensor<float> ub(uint32_t address = 0) { return {TPosition::VECCALC, address, kTile}; }

void fill(int times, bool barriers = false) {
  for (int i = 0; i < times; ++i) {
    Duplicate(ub(0x10000 + i % 2 * 0x8000), 1.0F, kTile);
    if (barriers) PipeBarrier<PIPE_V>();
  }
}

Pace table_pace() { return architectures().front().pace(); }

TEST(Timing, ScalarWorkHoldsUpTheNextCall) {
  const auto after = [](int operations) {
    return running_us(timed(1, [=] {
      count_work(operations);
      fill(1);
    }));
  };
  EXPECT_NEAR((after(1000) - after(0)) * kCyclesPerUs, 1000, 0.1);
}

TEST(Timing, EachCallOnAQueueIsScalarWork) {
  const auto cycles = [](int times) {
    const Profile profile = timed(1, [=] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 32);
      for (int i = 0; i < times; ++i) {
        LocalTensor<float> tile = queue.AllocTensor<float>();
        queue.FreeTensor(tile);
      }
    });
    return busy_us(profile, Pipe::scalar) * kCyclesPerUs;
  };
  EXPECT_NEAR(cycles(2) - cycles(1), 2 * (table_pace().queue_call_cycles + 1), 0.1);
}

// The cycles are those of the cost model in the vendor's graph engine.
TEST(Timing, RoutinesCostWhatTheVendorExpects) {
  constexpr uint32_t kCount = 2048;
  const auto cycles = [](const auto& call) {
    const Profile profile = timed(1, [&] {
      TPipe pipe;
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(buffer, 8 * kCount);
      call(buffer.Get<float>(), buffer.Get<float>()[kCount]);
    });
    return busy_us(profile, Pipe::vector) * kCyclesPerUs;
  };
  EXPECT_NEAR(cycles([](auto y, auto x) { Erf(y, x, kCount); }) / (458 + 0.604 * kCount), 1, 0.1);
  EXPECT_NEAR(cycles([](auto y, auto x) { Sigmoid(y, x, kCount); }) / (116 + 0.126 * kCount), 1,
              0.1);
  EXPECT_NEAR(cycles([](auto y, auto x) { Exp(y, x, kCount); }) / (28 + 0.031 * kCount), 1, 0.1);
}

TEST(Timing, PipesOverlapUnlessAFlagOrdersThem) {
  const Buffer x(4UL * kTile);
  const auto run = [&](bool ordered) {
    return timed(1, [&] {
      DataCopy(ub(), x.as<float>(), kTile);
      if (ordered) {
        SetFlag<HardEvent::MTE2_V>(0);
        WaitFlag<HardEvent::MTE2_V>(0);
      }
      fill(2);
    });
  };
  const double load = busy_us(run(false), Pipe::mte2);
  EXPECT_NEAR(running_us(run(false)), load, 0.01);
  EXPECT_NEAR(running_us(run(true)), load + busy_us(run(true), Pipe::vector), 0.01);
}

TEST(Timing, OnlyABarrierExposesTheFixedPart) {
  EXPECT_NEAR(busy_us(timed(1, [] { fill(2); }), Pipe::vector) * kCyclesPerUs, 24 + 256, 0.1);
  EXPECT_NEAR(busy_us(timed(1, [] { fill(2, true); }), Pipe::vector) * kCyclesPerUs, 48 + 256, 0.1);
}

TEST(Timing, AFullQueueHoldsUpOtherPipes) {
  const Buffer x(4UL * kTile);
  const Profile profile = drawn(1, [&] {
    fill(100);
    DataCopy(ub(), x.as<float>(), kTile);
  });
  EXPECT_GT(profile.cores[0].pipes[index_of(Pipe::mte2)].spans[0].begin_us - profile.launch_us,
            busy_us(profile, Pipe::vector) / 2);
  EXPECT_EQ(profile.bound, Bound::vector);
}

TEST(Timing, BankConflictsFollowThePublishedCases) {
  struct Case {
    uint32_t src1;
    uint32_t dst;
    uint8_t block_stride;
    uint8_t repeat_stride;
    uint64_t conflicts;
  };
  for (const Case it : {Case{0x10100, 0x20000, 1, 8, 0},
                        {0x4000, 0x10000, 1, 8, 64},
                        {0x10000, 0x14100, 1, 8, 64},
                        {0x10100, 0x4000, 1, 8, 0},
                        {0x10100, 0x4020, 1, 8, 64},
                        {0x10100, 0x10100, 1, 8, 0},
                        {0x10100, 0x10100, 0, 1, 32},
                        {0x10100, 0x10100, 0, 8, 0}}) {
    const Profile profile = timed(1, [&] {
      Duplicate(ub(), 1.0F, 4096);
      Duplicate(ub(it.src1), 1.0F, 4096);
      Add(ub(it.dst), ub(), ub(it.src1), 64, 64,
          BinaryRepeatParams(1, it.block_stride, 1, 8, it.repeat_stride, 8));
    });
    EXPECT_EQ(profile.counts.bank_conflict_cycles, it.conflicts) << it.src1 << " " << it.dst;
  }
}

TEST(Timing, GatherGoesByElements) {
  const Profile profile = timed(1, [] {
    Duplicate(ub(), 0.0F, kTile);
    Gather(ub(0x10000), ub(), ub().ReinterpretCast<uint32_t>(), 0, 5000);
  });
  EXPECT_EQ(profile.lines[0].name, "Gather");
  EXPECT_NEAR(profile.lines[0].microseconds * kCyclesPerUs, 26 + 1000, 1);
}

TEST(Timing, ExtraBlocksRunInRounds) {
  const auto kernel = [] { fill(200); };
  EXPECT_NEAR(running_us(timed(49, kernel)) / running_us(timed(48, kernel)), 2, 0.1);
}

TEST(Timing, SyncAllWaitsForTheSlowest) {
  const Profile profile = timed(2, [] {
    if (GetBlockIdx() == 0) fill(200);
    SyncAll();
    if (GetBlockIdx() == 1) fill(200);
  });
  EXPECT_GT(running_us(profile), 2 * busy_us(profile, Pipe::vector));
  EXPECT_EQ(profile.bound, Bound::waiting);
}

TEST(Timing, CoresQueueForOneAddress) {
  const Buffer x(48UL * 512);
  const auto run = [&](int step) {
    return timed(48, [&] {
      for (int i = 0; i < 100; ++i) DataCopy(ub(32 * i), x.as<float>()[GetBlockIdx() * step], 8);
    });
  };
  EXPECT_GT(running_us(run(0)), 5 * running_us(run(128)));
}

TEST(Timing, L2StaysWarmUnlessBypassed) {
  const Buffer x(4UL * kTile);
  Profiler profiler;
  Device::get().add_listener(profiler);
  for (const bool bypass : {true, false, false}) {
    run([&] {
      GlobalTensor<float> from = x.as<float>();
      if (bypass) from.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
      DataCopy(ub(), from, kTile);
    });
  }
  Device::get().remove_listener(profiler);
  const std::vector<Profile> profiles = profiler.take_profiles();
  EXPECT_EQ(profiles[1].counts.hbm_read_bytes, 4 * kTile);
  EXPECT_EQ(profiles[2].counts.l2_hit_bytes, 4 * kTile);
  EXPECT_LT(profiles[2].microseconds, profiles[1].microseconds);
}

TEST(Timing, ScalarLoopsPayForEachCacheLine) {
  const Buffer x(4UL * kTile);
  const Profile profile = timed(1, [&] {
    for (uint32_t i = 0; i < kTile; ++i) ub().SetValue(i, x.as<float>().GetValue(i));
  });
  EXPECT_EQ(profile.counts.scalar_gm_accesses, kTile);
  EXPECT_EQ(profile.counts.scalar_ub_accesses, kTile);
  const Pace pace = table_pace();
  EXPECT_NEAR(running_us(profile),
              kTile * (pace.scalar_load_cycles + 1) / kCyclesPerUs +
                  256 * (pace.hbm_latency_us + pace.l2_latency_us),
              0.1);
  EXPECT_EQ(profile.bound, Bound::scalar);
}

TEST(Timing, TheRooflineCountsDistinctBytes) {
  const Buffer x(4UL * kTile);
  const Buffer z(4UL * kTile);
  const Profile profile = timed(4, [&] {
    DataCopyPad(ub(), x.as<float>(), DataCopyExtParams(10, 36, 100, 0, 0), {});
    PipeBarrier<PIPE_ALL>();
    DataCopy(z.as<float>()[GetBlockIdx() * 8], ub(), 8);
  });
  EXPECT_EQ(profile.roofline.bytes_read, 360);
  EXPECT_EQ(profile.roofline.bytes_written, 128);
  EXPECT_DOUBLE_EQ(profile.roofline.microseconds, table_pace().launch_us + 360 / 1.45e6);
  EXPECT_EQ(profile.bound, Bound::launch);
}

TEST(Timing, ALongTimelineIsMergedAndStillAddsUp) {
  const Profile profile = drawn(48, [] {
    for (int i = 0; i < 1000; ++i) Duplicate(ub(), 1.0F, 64);
  });
  const Track& track = profile.cores[7].pipes[index_of(Pipe::vector)];
  EXPECT_LE(track.spans.size(), kMostSpans / 48 / kPipes);
  uint64_t calls = 0;
  double end = 0;
  for (const Span& span : track.spans) {
    EXPECT_GE(span.begin_us, std::exchange(end, span.end_us));
    calls += span.calls;
  }
  EXPECT_EQ(calls, 1000);
  const LineCost& line = profile.lines[track.spans[0].line];
  EXPECT_EQ(line.calls, 48000);
  EXPECT_NEAR(line.microseconds, busy_us(profile, Pipe::vector), 1e-6);
}

TEST(Timing, TheFirstOfAlikeCoresKeepsItsCallsAndWaits) {
  const Profile profile = drawn(48, [] {
    fill(GetBlockIdx() < 40 ? 300 : 150);
    SetFlag<HardEvent::V_S>(0);
    WaitFlag<HardEvent::V_S>(0);
    fill(1);
  });
  EXPECT_EQ(profile.cores[39].like, 0);
  EXPECT_EQ(profile.cores[47].like, 40);
  const std::vector<Span>& spans = profile.cores[40].pipes[index_of(Pipe::vector)].spans;
  ASSERT_EQ(spans.size(), 151);
  ASSERT_EQ(profile.cores[40].waits.size(), 1);
  const FlagWait& wait = profile.cores[40].waits[0];
  EXPECT_EQ(wait.end_us, spans[149].end_us);
  EXPECT_EQ(wait.from, Pipe::vector);
  EXPECT_EQ(profile.lines[wait.line].name, "WaitFlag");
  EXPECT_EQ(profile.lines[wait.set_line].name, "SetFlag");
  EXPECT_EQ(profile.lines[wait.cause].name, "Duplicate");
}

TEST(Timing, ProfilesSurviveAFileAndDamageIsRefused) {
  const std::string path = fmt::format("{}profiles-{}", testing::TempDir(), getpid());
  const Profile profile = drawn(2, [] { fill(3); });
  append_profile(path, profile);
  append_profile(path, profile);
  std::vector<Profile> all;
  const auto keep = [&](const Profile& one) { all.push_back(one); };
  read_profiles(path, keep);
  const Profile read = all.at(1);
  EXPECT_EQ(read.microseconds, profile.microseconds);
  EXPECT_EQ(read.lines.at(0).place.file, __FILE__);
  EXPECT_EQ(read.cores.at(1).pipes[index_of(Pipe::vector)].spans.size(), 3);
  ASSERT_EQ(truncate(path.c_str(), 100), 0);
  EXPECT_THROW(read_profiles(path, keep), std::runtime_error);
  unlink(path.c_str());
  EXPECT_THROW(read_profiles(path, keep), std::runtime_error);
}

}  // namespace
}  // namespace tilecast_sim::test
