// tilecast::Formula: its errors, its cache of code, and its memory.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "core/limits.h"
#include "cpu/allocation_count.h"
#include "cpu/cache.h"
#include "support/child.h"
#include "support/cpu_settings.h"
#include "support/sanitised.h"

namespace tilecast::test {
namespace {

using enum DType;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Formula, RunsItsOwnText) {
  const Tensor x = tensor_of(f16, {2, 1}, {1, -2});
  const Tensor y = make_tensor(f32, {2, 3});
  const Formula first("t = x + b; maximum(t * k, 0)");
  const Formula second(first.text());
  second({x.view(), tensor_of(i8, {3}, {1, 2, 3}).view(), 0.5}, {y.view()});
  EXPECT_THAT(y.values(), ElementsAre(1, 1.5, 2, 0, 0, 0.5));
  EXPECT_EQ(second.text(), first.text());
}

TEST(Formula, RefusesAFaultyText) {
  EXPECT_THAT([] { return Formula("t = x\n1 + sigmod(t)"); },
              ThrowsMessage<ValueError>(
                  AllOf(HasSubstr("line 2"), HasSubstr("column 5"), HasSubstr("'sigmoid'"))));
}

class FormulaCall : public testing::Test {
 protected:
  template <class E>
  void expect_refusal(const char* text, const std::vector<Operand>& inputs,
                      const std::vector<TensorView>& outputs, const char* message,
                      const Options& options = {}) const {
    EXPECT_THAT([&] { (Formula(text))(inputs, outputs, options); },
                ThrowsMessage<E>(HasSubstr(message)));
    EXPECT_THAT(memory.values(), Each(7)) << message;
  }

  TensorView part(const Shape& shape, const Shape& strides, std::int64_t first) const {
    return memory.restrided(shape, strides, first).view();
  }

  const Tensor memory = tensor_of(f32, {12}, {7});
  const TensorView x = part({4}, {1}, 0);
  const TensorView y = part({4}, {1}, 4);
  const TensorView z = part({4}, {1}, 8);
  const TensorView bytes = {y.data(), i8, {4}};
};

TEST_F(FormulaCall, RefusesWrongCountsAndTypes) {
  expect_refusal<TypeError>("a + b", {x}, {y}, "takes 2 inputs (a, b), but got 1");
  expect_refusal<TypeError>("-a, a", {x}, {y}, "has 2 outputs, but got 1");
  expect_refusal<TypeError>("a & 1", {x}, {y}, "'&' does not take f32");
  expect_refusal<TypeError>("where(a, 1, 2)", {x}, {y}, "must be bool or u8");
  expect_refusal<TypeError>("-a, a", {x}, {z, bytes}, "out[1]");
  expect_refusal<ValueError>("a + 128", {bytes}, {z}, "fit");
  expect_refusal<ValueError>("a + k", {bytes, -129}, {z}, "fit");
  expect_refusal<ValueError>("-a", {x}, {y}, "back", {.backend = static_cast<Backend>(7)});
}

TEST_F(FormulaCall, RefusesWrongShapesAndAddresses) {
  const TensorView three = part({3}, {1}, 8);
  const TensorView absent(nullptr, f32, {4});
  expect_refusal<ValueError>("a + b", {x, three}, {y}, "do not broadcast");
  expect_refusal<ValueError>("-a, a", {x}, {y, three}, "out[1]");
  expect_refusal<ValueError>("-a, a", {x}, {y, part({4}, {0}, 8)}, "out[1] overlaps itself");
  expect_refusal<ValueError>("-a, a", {x}, {y, y}, "out[0] and out[1] overlap");
  expect_refusal<ValueError>("-a, a", {x}, {y, part({4}, {1}, 7)}, "out[0] and out[1] overlap");
  expect_refusal<ValueError>("a + gone", {x, absent}, {y}, "gone");
  expect_refusal<ValueError>("-a, a", {x}, {y, absent}, "out[1]");
}

/// Each call makes code that no other has.
bool new_formula_is_right(int number) {
  const std::int32_t x = 3;
  std::int32_t y = 0;
  const Formula formula(fmt::format("x * x + {}", number));
  formula({ConstTensorView(&x, {})}, {TensorView(&y, {})});
  return y == 9 + number;
}

constexpr int kFormulasThatFillTheCache = cpu::kMostCachedWeight / cpu::kLeastWeight;

TEST(CodeCache, LetsGoOfOldEntries) {
  const auto make = [] { return cpu::Weighed<int>{std::make_shared<int>(), cpu::kLeastWeight}; };
  const std::weak_ptr<const int> oldest = cpu::cached<int>({cpu::new_identity()}, make);
  EXPECT_FALSE(oldest.expired());
  for (int i = 0; i < kFormulasThatFillTheCache; ++i) cpu::cached<int>({cpu::new_identity()}, make);
  EXPECT_TRUE(oldest.expired());
}

TEST(CodeCache, TurnsOverWhileOtherThreadsRunItsCode) {
  constexpr int kThreads = 3;
  const Formula shared("x * 2 + 1");
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      for (int i = thread; i < kFormulasThatFillTheCache; i += kThreads) {
        const Tensor x = tensor_of(kAllTypes[i % 9], {40}, {5});
        shared({x.view()}, {x.view()});
        if (to_double(x.get(39)) != 11 || !new_formula_is_right(i)) ++wrong;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wrong, 0);
}

TEST(CodeCache, WorksInAChildForkedWhileCodeIsMade) {
  if (kIsSanitised) GTEST_SKIP() << "a sanitizer's own allocator may be locked at the fork";
  std::atomic<bool> stop = false;
  std::atomic<int> made = 0;
  std::thread maker([&] {
    while (!stop) EXPECT_TRUE(new_formula_is_right(made++));
  });
  while (made < 2) std::this_thread::yield();
  for (int i = 0; i < 20; ++i) {
    EXPECT_TRUE(holds_in_child([&] { return new_formula_is_right(-i); }));
  }
  stop = true;
  maker.join();
}

void expect_little_memory(const std::string& text, const std::vector<Tensor>& inputs,
                          const std::vector<Tensor>& outputs) {
  const auto views_of = [](const std::vector<Tensor>& tensors) {
    std::vector<TensorView> views;
    views.reserve(tensors.size());
    for (const Tensor& tensor : tensors) views.push_back(tensor.view());
    return views;
  };
  const std::vector<TensorView> views = views_of(inputs);
  const std::vector<Operand> operands(views.begin(), views.end());
  for (const int threads : {1, 3}) {
    const ScopedThreads scoped_threads(threads);
    const Formula formula(text);
    const std::size_t peak = peak_on_a_new_thread([&] { formula(operands, views_of(outputs)); });
    EXPECT_GT(peak, 0);
    EXPECT_LT(peak, threads * (4 << 20)) << text;
  }
}

TEST(FormulaMemory, StaysUnderFourMebibytesAThread) {
  constexpr std::int64_t kSide = 1'100;
  const Tensor plane = make_tensor(f64, {kSide, kSide});
  const Tensor cube = make_tensor(f32, {3, kSide, kSide});
  const Tensor other = make_tensor(f32, {3, kSide, kSide});
  expect_little_memory("x * rsqrt(v + 1) + exp(v)", {cube, plane}, {cube});
  expect_little_memory("x + y, x - y", {cube, other}, {other, cube});

  const Shape shape = {300, 300};
  std::string text = "t = 0";
  std::vector<Tensor> inputs;
  for (int i = 0; i < kMostInputs; ++i) {
    text += fmt::format(" + x{}", i);
    inputs.push_back(make_tensor(f64, shape, {1, 300}));
  }
  std::vector<Tensor> outputs;
  for (int i = 0; i < kMostOutputs; ++i) {
    text += fmt::format("{} t * {}", i == 0 ? ";" : ",", i);
    outputs.push_back(make_tensor(f64, shape, i % 2 == 0 ? Shape{300, 1} : Shape{1, 300}));
  }
  expect_little_memory(text, inputs, outputs);
}

}  // namespace
}  // namespace tilecast::test
