// A refused call throws the right class, says what is wrong, and writes nothing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <typeinfo>
#include <vector>

#include "support/tensor.h"
#include "tilecast/tilecast.h"

namespace tilecast::test {
namespace {

using enum DType;
using Words = std::vector<std::string>;

class Errors : public testing::Test {
 protected:
  ConstTensorView in(DType dtype, const Dims& shape) const { return {input_.data(), dtype, shape}; }
  TensorView out(DType dtype, const Dims& shape) const { return {output_.data(), dtype, shape}; }

  void expect_type_error(const Words& words, const std::function<void()>& call) const {
    expect_refusal(typeid(TypeError), words, call);
  }
  void expect_value_error(const Words& words, const std::function<void()>& call) const {
    expect_refusal(typeid(ValueError), words, call);
  }

  const Tensor input_ = tensor_of(u8, {4096}, {1});
  const Tensor output_ = make_tensor(u8, {4096});

 private:
  void expect_refusal(const std::type_info& kind, const Words& words,
                      const std::function<void()>& call) const {
    SCOPED_TRACE(testing::PrintToString(words));
    const std::span<std::byte> bytes = output_.buffer->bytes();
    std::ranges::fill(bytes, std::byte{0xA5});
    try {
      call();
      ADD_FAILURE() << "the call was accepted";
    } catch (const Error& error) {
      EXPECT_STREQ(typeid(error).name(), kind.name()) << error.what();
      for (const std::string& word : words) EXPECT_THAT(error.what(), testing::HasSubstr(word));
    }
    EXPECT_EQ(std::ranges::count(bytes, std::byte{0xA5}), std::ssize(bytes));
  }
};

TEST_F(Errors, ShapesThatDoNotBroadcast) {
  const ConstTensorView x = in(f32, {2, 3});
  const TensorView y = out(f32, {2, 3});
  expect_value_error({"add", "x2", "[2, 3]", "[4]"}, [&] { add(x, in(f32, {4}), y); });
  expect_value_error({"add", "x2", "[2, 3]", "[0]"}, [&] { add(x, in(f32, {0}), y); });
  expect_value_error({"where", "cond", "[2]", "[2, 3]"}, [&] { where(in(u8, {2}), x, x, y); });
  expect_value_error({"fused_mul_add_add", "x4", "[3, 3]", "[2, 3]"}, [&] {
    fused_mul_add_add(1, x, x, in(f32, {3, 3}), y);
  });
}

TEST_F(Errors, OutputOfAnotherShape) {
  for (const Dims& shape :
       {Dims{3, 2}, Dims{3}, Dims{1, 2, 3}, Dims{4, 2, 3}, Dims{0, 3}, Dims{}}) {
    expect_value_error({"add", "out", "[2, 3]"}, [&] { add(in(f32, {2, 3}), 1, out(f32, shape)); });
  }
  expect_value_error({"add", "out", "[5]", "[1]"}, [&] { add(in(f32, {1}), 1, out(f32, {5})); });
}

TEST_F(Errors, AddrNeedsVectorsAndAnInputThatExpands) {
  const ConstTensorView two = in(f32, {2});
  const ConstTensorView three = in(f32, {3});
  const TensorView y = out(f32, {2, 3});
  expect_value_error({"addr", "vec1", "[2, 1]"}, [&] { addr(0, in(f32, {2, 1}), three, y); });
  expect_value_error({"addr", "vec2", "[]"}, [&] { addr(0, two, in(f32, {}), out(f32, {2, 1})); });
  expect_value_error({"addr", "input", "[3, 2]", "[2, 3]"}, [&] {
    addr(in(f32, {3, 2}), two, three, y, {.beta = 0});
  });
  // These would broadcast, but to more than [m, n].
  expect_value_error({"addr", "input", "[2, 3]", "[1, 3]"}, [&] {
    addr(in(f32, {2, 3}), in(f32, {1}), three, y);
  });
  expect_value_error({"addr", "input", "[1, 2, 3]"}, [&] {
    addr(in(f32, {1, 2, 3}), two, three, out(f32, {1, 2, 3}));
  });
}

TEST_F(Errors, OutputOfALowerKind) {
  for (const DType result : kAllTypes) {
    for (const DType stored : kAllTypes) {
      if (may_store(result, stored)) continue;
      expect_type_error({"add", "out", type_name(result), type_name(stored)},
                        [&] { add(in(result, {3}), in(result, {3}), out(stored, {3})); });
    }
  }
  expect_type_error({"add", "out", "f32", "i32"}, [&] { add(in(i32, {3}), 1.0, out(i32, {3})); });
  expect_type_error({"add", "out", "f32", "i32"}, [&] { add(in(f32, {0}), 1, out(i32, {0})); });
}

TEST_F(Errors, ConditionThatIsNotBoolOrU8) {
  for (const DType dtype : kAllTypes) {
    if (dtype == boolean || dtype == u8) continue;
    expect_type_error({"where", "cond", type_name(dtype)},
                      [&] { where(in(dtype, {3}), 1, 2, out(i64, {3})); });
  }
  expect_type_error({"where", "cond"}, [&] { where(1, 1, 2, out(i64, {})); });
  expect_type_error({"where", "cond"}, [&] { where(1.0, 1, 2, out(i64, {})); });
}

TEST_F(Errors, FloatFactorWithoutAFloatResult) {
  for (const DType dtype : {i8, u8, i16, i32, i64, boolean}) {
    const ConstTensorView x = in(dtype, {3});
    expect_type_error({"add", "alpha", type_name(dtype)},
                      [&] { add(x, x, out(f32, {3}), {.alpha = 1.0}); });
    expect_type_error({"addr", "beta", type_name(dtype)}, [&] {
      addr(x, x, x, out(dtype, {3, 3}), {.beta = 0.0});
    });
  }
}

TEST_F(Errors, IntegerThatDoesNotFit) {
  struct Limits {
    DType dtype;
    std::int64_t low;
    std::int64_t high;
  };
  for (const Limits& limits : {Limits{i8, -128, 127}, Limits{u8, 0, 255},
                               Limits{i16, -32768, 32767}, Limits{i32, INT32_MIN, INT32_MAX}}) {
    const ConstTensorView x = in(limits.dtype, {3});
    const TensorView y = out(i64, {3});
    const std::string type = type_name(limits.dtype);
    EXPECT_NO_THROW(add(x, limits.low, y, {.alpha = limits.high}));
    EXPECT_NO_THROW(add(x, limits.high, y, {.alpha = limits.low}));
    for (const std::int64_t value : {limits.low - 1, limits.high + 1}) {
      const std::string text = std::to_string(value);
      expect_value_error({"add", "x2", text, type}, [&] { add(x, value, y); });
      expect_value_error({"add", "alpha", text, type}, [&] { add(x, x, y, {.alpha = value}); });
      expect_value_error({"where", "x1", text, type}, [&] { where(false, value, x, y); });
    }
  }
  expect_value_error({"i64"}, [&] { add(in(i64, {3}), UINT64_MAX, out(i64, {3})); });
}

TEST_F(Errors, OutputThatOverlapsItself) {
  for (const Dims& strides : {Dims{0, 1}, Dims{1, 1}, Dims{3, 1}, Dims{3, 2}, Dims{4, 0}}) {
    expect_value_error({"add", "out", "overlap"}, [&] {
      add(in(f32, {3, 4}), 1, TensorView(output_.data(), f32, {3, 4}, strides));
    });
  }
}

TEST_F(Errors, NullOrMisalignedData) {
  const ConstTensorView x = in(f32, {3});
  const TensorView y = out(f32, {3});
  expect_value_error({"add", "x1", "null"}, [&] { add(ConstTensorView(nullptr, f32, {3}), x, y); });
  expect_value_error({"add", "out", "null"}, [&] { add(x, x, {nullptr, f32, {3}}); });
  expect_value_error({"add", "x2", "align"},
                     [&] { add(x, ConstTensorView(input_.data() + 2, f32, {3}), y); });
  expect_value_error({"add", "out", "align"}, [&] { add(x, x, {output_.data() + 4, f64, {3}}); });
}

TEST_F(Errors, MalformedViews) {
  constexpr std::int64_t kVast = std::int64_t{1} << 40;
  const TensorView y = out(f32, {2, 3});
  const auto strided = [&](const Dims& strides) {
    return TensorView(output_.data(), f32, {2, 3}, strides);
  };
  expect_value_error({"add", "x1", "strides"}, [&] { add(strided({1}), 1, y); });
  expect_value_error({"add", "out", "strides"}, [&] { add(y, 1, strided({3, 1, 1})); });
  expect_value_error({"add", "x1"}, [&] { add(strided({INT64_MAX, 1}), 1, y); });
  expect_value_error({"add", "out"}, [&] { add(y, 1, strided({INT64_MIN, 1})); });
  expect_value_error({"add", "x1", "[-1]"}, [&] { add(in(f32, {-1}), 1, out(f32, {-1})); });
  expect_value_error({"add"}, [&] {
    add(in(f32, {kVast, 1}), in(f32, {kVast}), out(f32, {kVast, kVast}));
  });
  expect_value_error({"64"}, [&] { add(in(f32, Shape(65, 1)), 1, y); });
  expect_type_error({"add", "x1"}, [&] { add(in(static_cast<DType>(99), {2, 3}), 1, y); });
}

TEST_F(Errors, AbsentBackEnd) {
  const ConstTensorView x = in(f32, {3});
  const TensorView y = out(f32, {3});

  expect_value_error({"npu"}, [&] { add(x, x, y, {.backend = Backend::npu}); });
  expect_value_error({"npu"}, [&] { where(true, x, x, y, {.backend = Backend::npu}); });
  expect_value_error({"npu"}, [&] { fused_mul_add_add(x, x, x, x, y, {.backend = Backend::npu}); });
  expect_value_error({"npu"}, [&] { addr(x, x, x, out(f32, {3, 3}), {.backend = Backend::npu}); });
  expect_value_error({"npu"},
                     [&] { add(in(f32, {0}), 1, out(f32, {0}), {.backend = Backend::npu}); });
}

}  // namespace
}  // namespace tilecast::test
