// Layouts chosen to reach each of the engine's ways of moving data, at every element size.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "support/cpu_settings.h"
#include "support/random.h"

namespace tilecast::test {
namespace {

/// Without strides, a dense tensor.
struct Form {
  Shape shape;
  Shape strides = {};
};

/// `shape` as it is seen when its axes lie in memory in `order`, outermost first.
Form stored_as(const Shape& shape, const Shape& order) {
  Form form{shape, Shape(shape.size())};
  std::int64_t stride = 1;
  for (std::size_t i = order.size(); i-- > 0;) {
    form.strides[order[i]] = stride;
    stride *= shape[order[i]];
  }
  return form;
}

Form transposed(std::int64_t rows, std::int64_t columns) {
  return stored_as({rows, columns}, {1, 0});
}

class Layouts : public testing::TestWithParam<DType> {
 protected:
  Tensor tensor(const Form& form) {
    const Shape strides = form.strides.empty() ? dense_strides(form.shape) : form.strides;
    return random_tensor(random_, GetParam(), form.shape, strides);
  }

  /// Adds two inputs, or runs fused_mul_add_add on four. Only a test's first failure is shown.
  void check(const std::vector<Form>& inputs, const Form& out) {
    if (HasFailure()) return;
    Call call{"fused_mul_add_add", {}, {}, tensor(out)};
    if (inputs.size() == 2) call = {"add", {}, {1}, call.out};
    for (const Form& form : inputs) call.inputs.emplace_back(tensor(form));
    EXPECT_TRUE(right_on_cpu(call));
  }

  void check_with_dense(const Form& input) { check({{input.shape}, input}, {input.shape}); }

  static std::int64_t elements_in(std::int64_t bytes) { return bytes / width(GetParam()); }

  Random random_{7};
};

TEST_P(Layouts, EveryShortLengthAgainstBothGuardPages) {
  for (std::int64_t length = 1; length <= elements_in(256) + 1; ++length) {
    for (const bool at_end : {true, false}) {
      const auto placed = [&] {
        Tensor tensor = make_tensor(GetParam(), {length}, {1}, {at_end});
        fill_random(random_, tensor);
        return tensor;
      };
      ASSERT_TRUE(right_on_cpu({"add", {placed(), placed()}, {3}, placed()}));
    }
  }
}

TEST_P(Layouts, EveryMisalignment) {
  const std::int64_t line = elements_in(64);
  for (std::int64_t margin = 0; margin < line; ++margin) {
    for (const std::int64_t length : {line - 1, 3 * line, elements_in(9'000)}) {
      const auto placed = [&](std::int64_t own_margin) {
        Tensor tensor = make_tensor(GetParam(), {length}, {1}, {false, own_margin});
        fill_random(random_, tensor);
        return tensor;
      };
      ASSERT_TRUE(right_on_cpu({"add", {placed(0), placed(line - margin)}, {1}, placed(margin)}));
    }
  }
}

TEST_P(Layouts, ShortRows) {
  for (std::int64_t n = 2; n <= elements_in(64) + 3; n += n < 18 ? 1 : 7) {
    const std::int64_t m = elements_in(20'000) / n + 1;
    check({{{m, n}}, {{n}}}, {{m, n}});
    check({{{m, n}}, {{m, 1}}}, {{m, n}});
    check({{{m, 1}}, {{n}}}, {{m, n}});
    check_with_dense({{m, n}, {n + 1, 1}});
    check_with_dense({{m, n}, {n, -1}});
  }
}

TEST_P(Layouts, RowsAboutAsLongAsATile) {
  for (const std::int64_t bytes : {1024, 4096, 8192, 16'384}) {
    for (const std::int64_t n :
         {elements_in(bytes) - 1, elements_in(bytes), elements_in(bytes) + 1}) {
      check({{{5, 1}}, {{n}}}, {{5, n}});
      check({{{5, n}, {n + 3, 1}}, {{n}}}, {{5, n}, {n + 1, 1}});
    }
  }
}

// One kernel call takes many such rows, unless each ends in part of a line and works in place.
TEST_P(Layouts, CachedMatrices) {
  for (const auto& [m, bytes] : {std::pair{3, 24}, {16, 72}, {70, 256}, {33, 1024}, {131, 1064}}) {
    const std::int64_t n = elements_in(bytes);
    check({{{m, n}, {-n - 1, 1}}, {{m, 1}, {-2, 1}}, {{n}}, {{1}}}, {{m, n}, {n + 3, 1}});
    for (const std::int64_t margin : {0, 1}) {
      Tensor matrix = make_tensor(GetParam(), {m, n}, {n, 1}, {false, margin});
      fill_random(random_, matrix);
      ASSERT_TRUE(right_on_cpu({"add", {matrix, tensor({{m, 1}})}, {3}, matrix}));
    }
  }
}

TEST_P(Layouts, TwoLongRows) {
  const std::int64_t n = elements_in(150'000) + 1;
  check({{{2, n}}, {{n}}}, {{2, n}});
  check({{{2, n}}, {{2, 1}}}, {{2, n}});
}

// An expanded operand stays the same for some tiles and then has to change.
TEST_P(Layouts, BroadcastInTheMiddle) {
  for (const std::int64_t n : {3, 16, 50}) {
    const std::int64_t m = elements_in(30'000) / n + 1;
    check({{{5, m, n}}, {{5, 1, n}}}, {{5, m, n}});
    check({{{5, 1, 1}}, {{m, 1}}, {{n}}, {{5, 1, n}}}, {{5, m, n}});
    check({{{m, 2, n}}, {{m, 1, n}}}, {{m, 2, n}});
  }
  check({{{7, 1, 5, 1, 3, 1}}, {{6, 1, 9, 1, 4}}}, {{7, 6, 5, 9, 3, 4}});
}

TEST_P(Layouts, Steps) {
  for (const std::int64_t step : {-3, -2, -1, 0, 2, 3, 4, 17}) {
    for (const std::int64_t n : {std::int64_t{5}, std::int64_t{64}, elements_in(20'000) + 1}) {
      check_with_dense({{n}, {step}});
      if (step != 0) check({{{n}}, {{n}}}, {{n}, {step}});
    }
  }
}

TEST_P(Layouts, SlidingWindows) {
  check_with_dense({{3'000, 3}, {1, 1}});
  check_with_dense({{100, 90}, {1, -1}});
  check_with_dense({{90, 100}, {2, 3}});
}

TEST_P(Layouts, SmallTransposes) {
  for (const std::int64_t m : {2, 4, 7, 8, 16, 17, 33, 64, 65}) {
    for (const std::int64_t n : {2, 4, 7, 8, 16, 17, 33, 64, 65})
      check_with_dense(transposed(m, n));
  }
}

TEST_P(Layouts, TransposesOfSeveralBlocks) {
  check_with_dense(transposed(531, 517));
  check_with_dense(transposed(1'100, 70));
  check_with_dense(transposed(64, 1'088));
}

// Where every run is whole lines of the output, a tile is one kernel call.
TEST_P(Layouts, TransposesIntoWholeLines) {
  const std::int64_t n = elements_in(2'304);
  check_with_dense(transposed(600, n));
  check({transposed(70, n), {{1}}, {{n}}, {{70, n}, {-n, 1}}}, {{70, n}});
  check({transposed(70, n), {{70, 1}}}, {{70, n}});
}

TEST_P(Layouts, NarrowTransposes) {
  for (const std::int64_t narrow : {2, 3, 4, 5, 8, 15}) {
    const std::int64_t wide = elements_in(50'000) / narrow + 1;
    check_with_dense(transposed(wide, narrow));
    check_with_dense(transposed(narrow, wide));
  }
}

TEST_P(Layouts, SeveralTransposesAtOnce) {
  const Form turned = transposed(150, 270);
  check({turned, turned}, {turned.shape});
  check({turned, turned, turned, turned}, {turned.shape});
  check({turned, {{270}}, {{150, 270}, {-1, 153}}, {{150, 270}, {2, -300}}}, {turned.shape});
  check({{turned.shape}, {{150, 1}}}, turned);
  const Shape cube = {33, 35, 37};
  check(
      {stored_as(cube, {2, 1, 0}), stored_as(cube, {0, 2, 1}), stored_as(cube, {1, 0, 2}), {cube}},
      {cube});
}

TEST_P(Layouts, BatchedTransposes) {
  for (const Shape& shape : {Shape{900, 3, 3}, Shape{200, 8, 8}, Shape{5, 70, 90}}) {
    check_with_dense(stored_as(shape, {0, 2, 1}));
    check({{shape}, transposed(shape[1], shape[2])}, {shape});
  }
}

TEST_P(Layouts, Images) {
  check_with_dense(stored_as({130, 150, 3}, {1, 0, 2}));  // HWC and WHC
  check_with_dense(stored_as({130, 150, 3}, {2, 0, 1}));  // HWC and CHW
  check_with_dense(stored_as({3, 130, 150}, {1, 2, 0}));
  check_with_dense({{130, 150, 3}, {600, 4, -1}});  // RGB from ABGR
}

TEST_P(Layouts, EveryThinSideBothWays) {
  for (std::int64_t thin = 2; thin <= elements_in(16) + 1; ++thin) {
    check_with_dense(transposed(thin, 139));
    check_with_dense(transposed(139, thin));
  }
}

TEST_P(Layouts, PermutedAndBroadcastAtRandom) {
  for_each_seed(12, [this](Random& random) {
    Shape shape(random.between(1, 3));
    for (std::int64_t& size : shape) size = random.between(2, 2 << random.between(0, 4));
    shape.insert(shape.begin() + random.between(0, std::ssize(shape)),
                 elements_in(random.between(4'000, 40'000)) / count_of(shape) + 2);
    std::vector<Form> inputs(random.chance(50) ? 2 : 4);
    for (Form& input : inputs) {
      Shape own = shape;
      Shape order(shape.size());
      for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        if (&input != &inputs.back() && random.chance(35)) own[axis] = 1;
        order[axis] = axis;
        if (random.chance(50)) std::swap(order[axis], order[random.between(0, axis)]);
      }
      input = stored_as(own, order);
    }
    check(inputs, {shape});
  });
}

TEST_P(Layouts, EveryPermutationOfThreeAndFourAxes) {
  for (const Shape& shape : {Shape{19, 34, 21}, Shape{5, 18, 3, 33}}) {
    Shape order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    while (std::next_permutation(order.begin(), order.end())) {
      check_with_dense(stored_as(shape, order));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Layouts, testing::Values(DType::u8, DType::f16, DType::f32, DType::i64),
                         [](const auto& param) { return type_name(param.param); });

}  // namespace
}  // namespace tilecast::test
