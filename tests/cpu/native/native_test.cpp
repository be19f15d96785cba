#include "cpu/native/native.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <pthread.h>

#include <algorithm>

#include "cpu/native/comparison.h"
#include "cpu/native/random_code.h"

namespace tilecast::cpu {
namespace {

class Native : public testing::TestWithParam<VectorWidth> {
 protected:
  void SetUp() override {
    const std::int64_t needed = GetParam() == VectorWidth::avx2 ? HWY_AVX2 : HWY_AVX3;
    if ((hwy::SupportedTargets() & needed) == 0) GTEST_SKIP() << "this CPU lacks the instructions";
  }

  static void try_random_rows(Random& random, RandomCode& source, int tries) {
    const Code code = source.finish();
    const LoopKind kind = {source.held(), random.bits() & ~source.held(), random.chance(25)};
    Comparison comparison(random, code, kind, GetParam());
    for (int i = 0; i < tries; ++i) {
      const auto count = static_cast<int>(random.between(1, random.pick<int>({4, 16, 64, 300})));
      ASSERT_TRUE(comparison.agree(count, random.pick<int>({1, 1, 3}), random.chance(50)));
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Native, testing::Values(VectorWidth::avx2, VectorWidth::avx512),
                         [](const auto& test) { return test.index == 0 ? "Avx2" : "Avx512"; });

/// Any operation is as likely as any other, however many overloads it has.
const Overload& random_overload(Random& random) {
  const std::vector<Overload>& all = all_overloads();
  const auto op =
      static_cast<Op>(random.between(static_cast<int>(Op::add), static_cast<int>(Op::call)));
  for (;;) {
    const Overload& overload = all[random.bits() % all.size()];
    if (overload.op == op) return overload;
  }
}

TEST_P(Native, EachOperationMatchesTheInterpreter) {
  Random random(1);
  for (const Overload& overload : all_overloads()) {
    SCOPED_TRACE(testing::Message() << "op " << static_cast<int>(overload.op) << " from lane "
                                    << static_cast<int>(overload.operands[0]) << " to lane "
                                    << static_cast<int>(overload.result));
    for (const int steady_share : {0, 50, 100}) {
      RandomCode source(random, 1, kMostInputs);
      source.set_steady_share(steady_share);
      source.add(overload, true);
      ASSERT_NO_FATAL_FAILURE(try_random_rows(random, source, steady_share == 0 ? 24 : 6));
    }
  }
}

TEST_P(Native, EveryCountIsExactInPlace) {
  Random random(2);
  for (const Lane lane : {Lane::i8, Lane::i16, Lane::i32, Lane::i64}) {
    Builder builder;
    const Value a = builder.emit(Op::load, lane, {}, 3);
    const Value b = builder.emit(Op::load, lane, {}, 4);
    const Value c = builder.emit(Op::load, Lane::i8, {}, 5);
    const std::array outputs = {a + b, a, convert(Op::truncate, Lane::i8, b) - c};
    Comparison comparison(random, builder.finish(outputs), {}, GetParam());
    for (int count = 1; count <= 520 / bytes_of(lane); ++count) {
      ASSERT_TRUE(comparison.agree(count, 2, true));
    }
  }
}

TEST_P(Native, RandomCodeMatchesTheInterpreter) {
  test::for_each_seed(300, [](Random& random) {
    RandomCode source(random, random.pick<int>({1, 1, 2, 3, 7}), random.pick<int>({2, 5, 20}));
    source.limit_streams(random.pick<int>({2, 4, 8}));
    const int widest = random.pick<int>({2, 4, 4, 8});
    const auto fits = [&](Lane lane) { return bytes_of(lane) <= widest; };
    for (int steps = random.pick<int>({2, 5, 15, 60}); steps > 0;) {
      const Overload& overload = random_overload(random);
      if (!fits(overload.result) || !std::ranges::all_of(overload.operands, fits)) continue;
      source.add(overload, false);
      --steps;
    }
    try_random_rows(random, source, 10);
  });
}

TEST_P(Native, TheLargestCodeMatchesTheInterpreter) {
  test::for_each_seed(2, [](Random& random) {
    RandomCode source(random, kMostOutputs, kMostInputs);
    for (int i = 0; i < 1500; ++i) source.add(random_overload(random), false);
    try_random_rows(random, source, 6);
  });
}

Block block_of(std::int64_t count, std::initializer_list<void*> streams) {
  Block block = {count, 1, nullptr, {}};
  int i = 0;
  for (void* data : streams) block.streams[i++].data = static_cast<std::byte*>(data);
  return block;
}

TEST_P(Native, AFrameMayBeLargerThanTheStack) {
  constexpr int kValues = 10000;
  Builder builder;
  Value sum = builder.emit(Op::load, Lane::i32, {}, 1);
  const Value held = builder.emit(Op::hold, Lane::i32, {}, 2);
  for (int i = 1; i <= kValues; ++i) sum = sum + (held + i);
  const auto loop = generate(builder.finish({&sum, 1}), {.held = 2}, GetParam());
  std::vector<int> x(16, 5);
  int two = 2;
  using Job = std::pair<const Loop*, Block>;
  Job job = {loop.get(), block_of(16, {x.data(), x.data(), &two})};

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  const auto run = [](void* argument) -> void* {
    const auto& [its_loop, block] = *static_cast<Job*>(argument);
    its_loop->run(block);
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &job), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(x, std::vector<int>(16, 5 + 2 * kValues + kValues * (kValues + 1) / 2));
}

TEST_P(Native, TheNaNThatWinsIsTheSameEverywhere) {
  constexpr int kCount = 127;
  for (const Op op : {Op::add, Op::multiply, Op::multiply_add}) {
    for (std::uint64_t held = 0; held < 8; ++held) {
      Builder builder;
      const auto input = [&](int i) {
        return builder.emit((held >> i & 1) != 0 ? Op::hold : Op::load, Lane::f32, {}, 1 + i);
      };
      const Value result = op == Op::multiply_add ? apply(op, input(0), input(1), input(2))
                                                  : apply(op, input(0), input(1));
      using Bits = std::vector<std::uint32_t>;
      Bits y(kCount), a(kCount, 0x7FC00001), b(kCount, 0xFFC00002), c(kCount, 0x7FC00003);
      generate(builder.finish({&result, 1}), {.held = held}, GetParam())
          ->run(block_of(kCount, {y.data(), a.data(), b.data(), c.data()}));
      EXPECT_EQ(y, a) << "op " << static_cast<int>(op) << ", held " << held;
    }
  }
}

TEST(Avx512, IsGeneratedOnAnyCpu) {
  Random random(3);
  RandomCode source(random, 3, kMostInputs);
  for (const Overload& overload : all_overloads()) source.add(overload, false);
  const Code code = source.finish();
  EXPECT_NE(generate(code, {.held = source.held()}, VectorWidth::avx512), nullptr);
}

}  // namespace
}  // namespace tilecast::cpu
