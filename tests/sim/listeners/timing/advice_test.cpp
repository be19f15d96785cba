// Each test follows one piece of advice, and sees about the saving that it promised.
#include <algorithm>
#include <random>

#include "bench/calibration/calibration.h"
#include "sim/listeners/timing/profiled.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using calibration::Buffer;
using testing::HasSubstr;

constexpr int kCores = 4;
constexpr uint32_t kElements = 1 << 19;

Profile advised(int blocks, const std::function<void()>& kernel) {
  return profiled(Detail::advice, {.blocks = blocks, .cores = kCores}, kernel);
}

Advice advice_of(const Profile& profile, const std::string& kind) {
  const auto found = std::ranges::find(profile.advice, kind, &Advice::kind);
  if (found != profile.advice.end()) return *found;
  ADD_FAILURE() << "there is no advice on " << kind;
  return {};
}

void expect_saving(const Profile& before, const std::string& kind, const Profile& after) {
  const double saved = before.microseconds - after.microseconds;
  EXPECT_NEAR(saved / advice_of(before, kind).saves_us, 1, 0.25) << kind;
  EXPECT_EQ(std::ranges::count(after.advice, kind, &Advice::kind), 0) << kind;
}

/// The call on the line that the advice names.
std::string call_at(const Profile& profile, const Advice& advice) {
  for (const LineCost& line : profile.lines) {
    if (line.place.line == advice.place.line && line.place.file == advice.place.file)
      return line.name;
  }
  return "";
}

template <HardEvent Event>
void order() {
  SetFlag<Event>(0);
  WaitFlag<Event>(0);
}

LocalTensor<float> at(uint32_t address, uint32_t count) {
  return {TPosition::VECCALC, address, count};
}

struct Style {
  uint32_t tile = 8192;
  int buffers = 2;
  int blocks = kCores;
  uint32_t extra_for_first = 0;  ///< Elements that block 0 takes from each other block.
  bool reads_value = false;
  bool fetches_ahead = false;
  bool is_scalar = false;
  uint32_t elements = kElements;
};

/// y = exp(x), through queues.
class Stream {
 public:
  Stream(const Style& style, const Buffer& x, const Buffer& y) : style_(style), x_(x), y_(y) {
    pipe_.InitBuffer(inputs_, style.buffers, 4 * style.tile);
    pipe_.InitBuffer(outputs_, style.buffers, 4 * style.tile);
  }

  void run() {
    const auto end_of = [&](int64_t block) -> uint32_t {
      return block < 0
                 ? 0
                 : style_.elements - (style_.blocks - 1 - block) *
                                         (style_.elements / style_.blocks - style_.extra_for_first);
    };
    const uint32_t begin = end_of(GetBlockIdx() - 1);
    const uint32_t end = end_of(GetBlockIdx());
    const uint32_t ahead = style_.fetches_ahead ? style_.tile : 0;
    if (ahead != 0) load(begin);
    for (uint32_t next = begin; next < end; next += style_.tile) {
      if (next + ahead < end) load(next + ahead);
      compute();
      LocalTensor<float> out = outputs_.DeQue<float>();
      DataCopy(y_.as<float>()[next], out, style_.tile);
      outputs_.FreeTensor(out);
    }
  }

 private:
  void load(uint32_t from) {
    LocalTensor<float> in = inputs_.AllocTensor<float>();
    DataCopy(in, x_.as<float>()[from], style_.tile);
    inputs_.EnQue(in);
  }

  void compute() {
    LocalTensor<float> in = inputs_.DeQue<float>();
    LocalTensor<float> out = outputs_.AllocTensor<float>();
    if (style_.is_scalar) {
      order<HardEvent::V_S>();
      for (uint32_t i = 0; i < style_.tile; ++i) out.SetValue(i, in.GetValue(i));
      order<HardEvent::S_V>();
    } else {
      Exp(out, in, style_.tile);
      for (int i = 0; i < 3; ++i) Exp(out, out, style_.tile);
    }
    if (style_.reads_value) {
      const float first = out.GetValue(0);
      Muls(out, in, first, style_.tile);
    }
    outputs_.EnQue(out);
    inputs_.FreeTensor(in);
  }

  const Style& style_;
  const Buffer& x_;
  const Buffer& y_;
  TPipe pipe_;
  TQue<TPosition::VECIN, 2> inputs_;
  TQue<TPosition::VECOUT, 2> outputs_;
};

Profile streamed(const Style& style) {
  const Buffer x(4UL * style.elements);
  const Buffer y(4UL * style.elements);
  return advised(style.blocks, [&] { Stream(style, x, y).run(); });
}

uint32_t factor_in(const Advice& advice) {
  const std::size_t at = advice.message.find("tiles ");
  return at == std::string::npos ? 1 : std::stoi(advice.message.substr(at + 6));
}

TEST(Advice, ATunedKernelGetsNone) {
  for (const Style& style : {Style{}, Style{.reads_value = true, .fetches_ahead = true}}) {
    for (const Advice& advice : streamed(style).advice) ADD_FAILURE() << advice.message;
  }
}

TEST(Advice, SmallCopies) {
  const Profile slow = streamed({.tile = 128, .elements = kElements / 4});
  const Advice advice = advice_of(slow, "small_copies");
  EXPECT_THAT(advice.message, HasSubstr("only 512 bytes"));
  EXPECT_EQ(call_at(slow, advice), "DataCopy");
  EXPECT_EQ(slow.advice.at(0).kind, advice.kind);
  expect_saving(slow, advice.kind,
                streamed({.tile = 128 * factor_in(advice), .elements = kElements / 4}));
}

TEST(Advice, UnusedUb) {
  const Profile slow = streamed({.tile = 1024});
  const Advice advice = advice_of(slow, "unused_ub");
  EXPECT_THAT(advice.message, HasSubstr("uses 16 KiB"));
  expect_saving(slow, advice.kind, streamed({.tile = 1024 * factor_in(advice)}));
  ASSERT_EQ(slow.ub.size(), 4);
  EXPECT_EQ(slow.ub[0].role, "input queue");
  EXPECT_EQ(slow.ub[3].role, "output queue");
  EXPECT_EQ(slow.ub[3].begin, 3 * 4096);
  EXPECT_EQ(slow.ub[3].used_bytes, 4096);
}

TEST(Advice, CopiesThatOneCallCanMake) {
  constexpr uint32_t kRows = 4000;
  const auto run = [](uint16_t rows_in_call) {
    const Buffer x(64UL * kRows);
    return advised(1, [&] {
      for (uint32_t row = 0; row < kRows; row += rows_in_call) {
        DataCopy(at(32 * row, 8 * rows_in_call), x.as<float>()[16UL * row],
                 DataCopyParams(rows_in_call, 1, 1, 0));
      }
    });
  };
  expect_saving(run(1), "small_copies", run(kRows));
}

TEST(Advice, MisalignedCopies) {
  const auto run = [](uint32_t offset) {
    const Buffer x(4UL << 20);
    return advised(kCores, [&] {
      for (uint32_t i = 0; i < 6; ++i) {
        const uint64_t from = (GetBlockIdx() * 6 + i) * 32768 + offset;
        DataCopy(at(32768 * i, 8192), x.as<float>()[from], DataCopyParams(64, 16, 48, 0));
      }
    });
  };
  expect_saving(run(8), "misaligned_copies", run(0));
}

TEST(Advice, AQueueWithOneBuffer) {
  const Profile slow = streamed({.buffers = 1});
  expect_saving(slow, "double_buffering", streamed({}));
  EXPECT_THAT(slow.ub,
              testing::Contains(testing::Field(
                  &UbRegion::place,
                  testing::Field(&Place::line, advice_of(slow, "double_buffering").place.line))));
}

enum class Ordering { barriers, flags };

/// The same work as Stream's, with one buffer for the input and one for the output.
Profile by_hand(Ordering ordering) {
  constexpr uint32_t kTile = 8192;
  const Buffer x(4UL * kElements);
  const Buffer y(4UL * kElements);
  const bool has_flags = ordering == Ordering::flags;
  return advised(kCores, [&] {
    const LocalTensor<float> in = at(0, kTile);
    const LocalTensor<float> out = at(0x10000, kTile);
    const uint32_t begin = GetBlockIdx() * (kElements / kCores);
    const uint32_t last = begin + kElements / kCores - kTile;
    for (uint32_t next = begin; next <= last; next += kTile) {
      if (has_flags && next != begin) WaitFlag<HardEvent::V_MTE2>(0);
      DataCopy(in, x.as<float>()[next], kTile);
      has_flags ? order<HardEvent::MTE2_V>() : PipeBarrier<PIPE_ALL>();
      if (has_flags && next != begin) WaitFlag<HardEvent::MTE3_V>(0);
      Exp(out, in, kTile);
      if (has_flags && next != last) SetFlag<HardEvent::V_MTE2>(0);
      for (int i = 0; i < 3; ++i) Exp(out, out, kTile);
      has_flags ? order<HardEvent::V_MTE3>() : PipeBarrier<PIPE_ALL>();
      DataCopy(y.as<float>()[next], out, kTile);
      if (has_flags && next != last) SetFlag<HardEvent::MTE3_V>(0);
      if (!has_flags) PipeBarrier<PIPE_ALL>();
    }
  });
}

TEST(Advice, BarriersOnAllPipes) {
  const Profile barriers = by_hand(Ordering::barriers);
  const Profile flags = by_hand(Ordering::flags);
  EXPECT_EQ(call_at(barriers, advice_of(barriers, "needless_barrier")), "PipeBarrier");
  expect_saving(barriers, "needless_barrier", flags);
  const Profile queues = streamed({});
  expect_saving(barriers, "double_buffering", queues);
  expect_saving(flags, "double_buffering", queues);
}

TEST(Advice, OnlyANeedlessBarrierOnOnePipe) {
  const auto run = [](bool has_barrier, uint32_t step) {
    const Buffer x(4UL * kElements);
    return advised(1, [&] {
      for (uint32_t i = 0; i < 40; ++i) {
        DataCopy(at(step * i, 1024), x.as<float>()[1024UL * i], 1024);
        if (has_barrier) PipeBarrier<PIPE_MTE2>();
      }
    });
  };
  expect_saving(run(true, 4096), "needless_barrier", run(false, 4096));
  EXPECT_EQ(std::ranges::count(run(true, 0).advice, "needless_barrier", &Advice::kind), 0);
}

TEST(Advice, AScalarWait) {
  const Profile slow = streamed({.reads_value = true});
  EXPECT_EQ(call_at(slow, advice_of(slow, "scalar_wait")), "GetValue");
  expect_saving(slow, "scalar_wait", streamed({.reads_value = true, .fetches_ahead = true}));

  const Stall& longest = *std::ranges::max_element(slow.stalls, {}, &Stall::microseconds);
  EXPECT_EQ(slow.lines[longest.line].name, "GetValue");
  EXPECT_EQ(slow.lines[longest.cause].name, "Exp");
  EXPECT_EQ(longest.pipe, Pipe::scalar);
  EXPECT_GT(longest.microseconds, (slow.microseconds - slow.launch_us) / 2);
}

TEST(Advice, AScalarLoop) {
  const Profile slow = streamed({.is_scalar = true, .elements = kElements / 8});
  EXPECT_THAT(call_at(slow, advice_of(slow, "scalar_loop")), testing::EndsWith("etValue"));
  expect_saving(slow, "scalar_loop", streamed({.elements = kElements / 8}));
}

TEST(Advice, ACallForEachShortRow) {
  constexpr uint32_t kRows = 248;
  const auto run = [](bool by_rows, uint32_t step) {
    return advised(1, [&] {
      const LocalTensor<float> x = at(0, 64 * kRows);
      const LocalTensor<float> y = at(0x10000, 64 * kRows);
      const LocalTensor<float> scales = at(0x20000, 256);
      const LocalTensor<float> spread = at(0x21000, 8 * kRows);
      Duplicate(x, 1.0F, 64 * kRows);
      Duplicate(scales, 2.0F, 256);
      if (by_rows) {
        for (uint32_t row = 0; row < kRows; ++row)
          Muls(y[step * row], x[step * row], scales.GetValue(row), 64);
      } else {
        Brcb(spread, scales, kRows / 8, {1, 8});
        Mul(y, x, spread, 64, kRows, BinaryRepeatParams(1, 1, 0, 8, 8, 1));
      }
    });
  };
  const Profile slow = run(true, 64);
  EXPECT_EQ(call_at(slow, advice_of(slow, "row_loop")), "Muls");
  expect_saving(slow, "row_loop", run(false, 64));
  EXPECT_EQ(std::ranges::count(run(true, 0).advice, "row_loop", &Advice::kind), 0);
}

TEST(Advice, BankConflicts) {
  constexpr uint32_t kTile = 4096;
  const auto run = [](uint32_t gap) {
    return advised(kCores, [&] {
      const LocalTensor<float> second = at(4 * kTile + gap, kTile);
      Duplicate(at(0, kTile), 1.0F, kTile);
      Duplicate(second, 1.0F, kTile);
      for (int i = 0; i < 100; ++i) Add(at(0x10000, kTile), at(0, kTile), second, kTile);
    });
  };
  const Profile slow = run(0);
  EXPECT_EQ(call_at(slow, advice_of(slow, "bank_conflicts")), "Add");
  expect_saving(slow, "bank_conflicts", run(256));
}

TEST(Advice, IdleCores) {
  expect_saving(streamed({.blocks = 1}), "idle_cores", streamed({}));
  // There is no loop to share out, so the one tile is cut.
  const auto one_tile = [](uint32_t blocks) {
    return advised(static_cast<int>(blocks), [&] {
      const LocalTensor<float> tile = at(0, 32768 / blocks);
      Duplicate(tile, 0.0F, tile.GetSize());
      for (int i = 0; i < 8; ++i) Exp(tile, tile, tile.GetSize());
    });
  };
  expect_saving(one_tile(1), "idle_cores", one_tile(kCores));
}

TEST(Advice, UnevenCores) {
  const Profile even = streamed({});
  expect_saving(streamed({.extra_for_first = 4 * 8192}), "uneven_cores", even);
  constexpr uint32_t kFor5 = 20 * 3 * 8192;
  expect_saving(streamed({.blocks = kCores + 1, .elements = kFor5}), "uneven_cores",
                streamed({.elements = kFor5}));
}

/// Calls in any order, so most such kernels have races.
void random_kernel(std::mt19937& random, const Buffer& memory) {
  const auto tile = [&] { return at(4096 * (random() % 8), 1024); };
  const auto place = [&] { return memory.as<float>()[8 * (random() % 4096)]; };
  const auto count = [&] { return static_cast<uint32_t>(8 + 8 * (random() % 128)); };
  const std::vector<std::function<void()>> calls = {
      [&] { DataCopy(tile(), place(), count()); },
      [&] { DataCopy(place(), tile(), count()); },
      [&] { Add(tile(), tile(), tile(), count()); },
      [&] { tile().SetValue(0, tile().GetValue(1)); },
      [&] { tile().SetValue(0, place().GetValue(0)); },
      [] { PipeBarrier<PIPE_ALL>(); },
      [] { PipeBarrier<PIPE_MTE2>(); },
      order<HardEvent::MTE2_V>,
      order<HardEvent::V_MTE2>,
      order<HardEvent::V_MTE3>,
      order<HardEvent::MTE3_V>,
      order<HardEvent::V_S>};
  for (auto loops = random() % 4; loops != 0; --loops) {
    std::vector<std::size_t> body(1 + random() % 8);
    for (std::size_t& call : body) call = random() % calls.size();
    for (auto turns = random() % 40; turns != 0; --turns) {
      for (const std::size_t call : body) calls[call]();
    }
  }
}

TEST(Advice, AnyKernelGetsSavingsAndStallsThatFitItsTime) {
  const Buffer memory(1 << 18);
  Profiler profiler(Detail::timeline);
  Device::get().add_listener(profiler);
  for (int seed = 0; seed < 60; ++seed) {
    run({.blocks = 1 + seed % 6, .cores = kCores}, [&] {
      std::mt19937 random(100 * seed + GetBlockIdx());
      random_kernel(random, memory);
    });
    const Profile profile = profiler.take_profiles().at(0);
    const double running_us = profile.microseconds - profile.launch_us + 1e-6;
    for (const Advice& advice : profile.advice) EXPECT_LE(advice.saves_us, running_us) << seed;
    std::array<double, kPipes> stall_us{};
    for (const Stall& stall : profile.stalls) stall_us[index_of(stall.pipe)] += stall.microseconds;
    for (const double time : stall_us) EXPECT_LE(time, running_us) << seed;
  }
  Device::get().remove_listener(profiler);
}

TEST(Advice, ChangesNoTimeAndIsGivenAgainForARepeatedLaunch) {
  const Style style = {.tile = 128, .elements = kElements / 32};
  const Buffer x(4UL * style.elements);
  const Buffer y(4UL * style.elements);
  const auto four_launches = [&](Detail detail) {
    Profiler profiler(detail);
    Device::get().add_listener(profiler);
    for (int i = 0; i < 4; ++i)
      run({.blocks = kCores, .cores = kCores}, [&] { Stream(style, x, y).run(); });
    Device::get().remove_listener(profiler);
    return profiler.take_profiles();
  };
  const std::vector<Profile> plain = four_launches(Detail::times);
  const std::vector<Profile> full = four_launches(Detail::timeline);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(full[i].microseconds, plain[i].microseconds);
  EXPECT_TRUE(plain[0].advice.empty());
  EXPECT_EQ(full[3].advice.at(0).saves_us, full[1].advice.at(0).saves_us);
}

}  // namespace
}  // namespace tilecast_sim::test
