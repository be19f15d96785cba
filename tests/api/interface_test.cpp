// The public functions as a caller writes them, and the operator table behind them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "api/operators.h"
#include "support/reference.h"
#include "tilecast/tilecast.h"

namespace tilecast::test {
namespace {

using enum DType;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Dims, TakesAnyIntegersInBraces) {
  const std::vector<float> values(6);
  const std::initializer_list<std::int64_t> listed = {6, 1, 2};
  EXPECT_EQ((Dims{values.size(), 1, std::uint8_t{2}}), Dims(listed));
  EXPECT_EQ(ConstTensorView(values.data(), {values.size()}).shape(), Dims{6});
}

TEST(Interface, EachFunctionTakesItsArgumentsInOrder) {
  const std::array<float, 6> matrix = {1, 2, 3, 4, 5, 6};
  const std::array<float, 3> row = {10, 20, 30};
  const std::array<float, 2> column = {1, -1};
  const std::array<bool, 3> flags = {true, false, true};
  std::array<float, 6> result = {};
  const ConstTensorView x(matrix.data(), {2, 3});
  const ConstTensorView y(row.data(), {3});
  const TensorView out(result.data(), {2, 3});

  add(x, y, out);
  EXPECT_THAT(result, ElementsAre(11, 22, 33, 14, 25, 36));
  add(x, y, out, {.alpha = 0.5});
  EXPECT_THAT(result, ElementsAre(6, 12, 18, 9, 15, 21));
  where(ConstTensorView(flags.data(), {3}), x, 0, out);
  EXPECT_THAT(result, ElementsAre(1, 0, 3, 4, 0, 6));
  fused_mul_add_add(y, 2, x, 100, out);
  EXPECT_THAT(result, ElementsAre(121, 142, 163, 124, 145, 166));
  addr(x, {column.data(), {2}}, y, out, {.beta = 2, .alpha = 3});
  EXPECT_THAT(result, ElementsAre(32, 64, 96, -22, -50, -78));
}

TEST(Interface, RankZeroAndPlainNumbersAlone) {
  std::int64_t result = 0;
  const TensorView out(&result, {});
  add(2, 3, out);
  EXPECT_EQ(result, 5);
  fused_mul_add_add(out, out, true, out, out);
  EXPECT_EQ(result, 31);
  where(false, 1, 2, out);
  EXPECT_EQ(result, 2);
}

TEST(Interface, EmptyTensorsNeedNoMemory) {
  const TensorView empty(nullptr, f32, {0, 3});
  const Tensor row = make_tensor(f32, {3});
  EXPECT_NO_THROW(add(empty, row.view(), empty));
  EXPECT_NO_THROW(addr(1, {nullptr, f32, {0}}, row.view(), empty));
}

TEST(Interface, StridesOfUnitAxesAreIgnored) {
  const std::array<std::int32_t, 2> x = {1, 2};
  std::array<std::int32_t, 2> result = {};
  add(ConstTensorView(x.data(), {1, 2}, {INT64_MIN, 1}), 1,
      TensorView(result.data(), {1, 2}, {INT64_MAX, 1}));
  EXPECT_THAT(result, ElementsAre(2, 3));
}

TEST(OperatorTable, EveryOperatorHasAReference) {
  for (const Operator& op : operators()) {
    const Reference& reference = reference_for(op.signature.name);
    EXPECT_EQ(op.signature.input_count(), reference.inputs.size());
    EXPECT_EQ(op.signature.factor_count(), reference.factor_count);
  }
  EXPECT_EQ(operators().size(), references().size());
}

TEST(OperatorTable, FindsOperatorsAndBackEndsByName) {
  for (const Operator& op : operators()) {
    EXPECT_EQ(find_operator(op.signature.name), &op);
    EXPECT_EQ(&operators()[op.index], &op);
  }
  EXPECT_EQ(find_operator("ad"), nullptr);
  EXPECT_EQ(backend_named("cpu"), Backend::cpu);
  EXPECT_EQ(backend_named("sim"), Backend::sim);
  EXPECT_EQ(backend_named("npu"), Backend::npu);
  EXPECT_THROW(backend_named("gpu"), ValueError);
}

DType inferred(const char* name, const std::vector<Operand>& inputs) {
  const Signature& signature = find_operator(name)->signature;
  const std::vector<Number> factors(signature.factor_count(), 1);
  return infer(signature, {inputs, factors}).dtype;
}

ConstTensorView of(DType dtype, const Dims& shape = {2}) { return {nullptr, dtype, shape}; }

TEST(ResultType, OfTensorsIgnoresTheirRank) {
  for (const DType a : kAllTypes) {
    for (const DType b : kAllTypes) {
      EXPECT_EQ(inferred("add", {of(a), of(b, {})}), promoted(a, b));
    }
  }
  EXPECT_EQ(inferred("fused_mul_add_add", {of(u8), of(f16), of(i64), of(bf16)}), f32);
}

TEST(ResultType, FollowsAPlainNumberOnlyToAHigherKind) {
  for (const DType dtype : kAllTypes) {
    EXPECT_EQ(inferred("add", {of(dtype), true}), dtype);
    EXPECT_EQ(inferred("add", {of(dtype), 2}), dtype == boolean ? i64 : dtype);
    EXPECT_EQ(inferred("add", {2.0, of(dtype)}), is_float(dtype) ? dtype : f32);
  }
  EXPECT_EQ(inferred("add", {true, false}), boolean);
  EXPECT_EQ(inferred("add", {true, 2}), i64);
  EXPECT_EQ(inferred("add", {2, 2.0}), f32);
  EXPECT_EQ(inferred("fused_mul_add_add", {2.0, of(i8), of(f16), 1}), f16);
  EXPECT_EQ(inferred("fused_mul_add_add", {2, of(boolean), of(i8), 1}), i8);
}

TEST(ResultType, LeavesTheConditionOut) {
  EXPECT_EQ(inferred("where", {of(u8), of(i8), of(i8)}), i8);
  EXPECT_EQ(inferred("where", {of(u8), true, false}), boolean);
  EXPECT_EQ(inferred("where", {of(u8), 1, 2}), i64);
}

TEST(Explain, TellsANumberFromAColumnInAPlainCall) {
  const ConstTensorView matrix(nullptr, f32, {8, 64});
  const ConstTensorView column(nullptr, f32, {8, 1});
  const Operand inputs[] = {matrix, 2, column, matrix};
  const std::string text =
      explain(operator_named("fused_mul_add_add"), {inputs, {}}, matrix, Backend::cpu);
  EXPECT_THAT(text, HasSubstr("8 rows of 64 elements, without tiles"));
  EXPECT_THAT(text, HasSubstr("x2     one value\n  x3     one value for each row\n"));
}

}  // namespace
}  // namespace tilecast::test
