#include "api/operand_spec.h"

#include <gtest/gtest.h>

#include <cmath>

namespace tilecast {
namespace {

Number::Value value_of(std::string_view text) { return parse_number(text).value().value(); }

TEST(OperandSpec, GivesTypeShapeAndStrides) {
  const OperandSpec dense = parse_operand_spec("bf16:2x3x5");
  EXPECT_EQ(dense.dtype, DType::bf16);
  EXPECT_EQ(dense.shape, Dims({2, 3, 5}));
  EXPECT_EQ(dense.strides, Dims({15, 5, 1}));
  EXPECT_EQ(parse_operand_spec("f32:2x3x5:T").shape, dense.shape);
  EXPECT_EQ(parse_operand_spec("f32:2x3x5:T").strides, Dims({1, 2, 6}));
  EXPECT_EQ(parse_operand_spec("bool:0x4").shape, Dims({0, 4}));
  EXPECT_EQ(parse_operand_spec("i8:scalar").shape.size(), 0);
}

TEST(OperandSpec, TakesAnOrderOfAxesAndASign) {
  EXPECT_EQ(parse_operand_spec("u8:2x3x5x7:P0231").strides, Dims({105, 1, 21, 3}));
  EXPECT_FALSE(parse_operand_spec("f32:2x3:T").positive);
  for (const char* text : {"f32:2x3:P10:+", "f32:2x3:+:T"}) {
    EXPECT_TRUE(parse_operand_spec(text).positive);
    EXPECT_EQ(parse_operand_spec(text).strides, Dims({1, 2}));
  }
  for (const char* text : {"f32:2x3:P", "f32:2x3:P0", "f32:2x3:P00", "f32:2x3:P12", "f32:2x3:P012",
                           "f32:2x3:T:P01", "f32:+", "f32:2:-"}) {
    EXPECT_THROW(parse_operand_spec(text), ValueError) << text;
  }
}

TEST(OperandSpec, RefusesBadText) {
  for (const char* text : {"", "f32", "f32:", "f33:4", "f32:4x", "f32:x4", "f32:-4", "f32:4:t",
                           "f32:T", "f32:99999999999999999999", "f32:4294967296x4294967296"}) {
    EXPECT_THROW(parse_operand_spec(text), ValueError) << text;
  }
}

TEST(ParseNumber, KeepsTheKind) {
  EXPECT_EQ(value_of("true"), Number::Value(true));
  EXPECT_EQ(value_of("+2"), Number::Value(std::int64_t{2}));
  EXPECT_EQ(value_of("-9223372036854775808"), Number::Value(std::int64_t{INT64_MIN}));
  EXPECT_EQ(value_of("2.0"), Number::Value(2.0));
  EXPECT_EQ(value_of("5e-324"), Number::Value(0x1p-1074));
  EXPECT_EQ(value_of("-inf"), Number::Value(-HUGE_VAL));
  EXPECT_TRUE(std::isnan(std::get<double>(value_of("nan"))));
  EXPECT_TRUE(std::signbit(std::get<double>(value_of("-0.0"))));
}

TEST(ParseNumber, TellsOtherTextFromNumbersOutOfRange) {
  for (const char* text : {"", "-", "1.npy", "info", " 1", "0x10", "1e", "--1"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
  EXPECT_THROW(parse_number("9223372036854775808"), ValueError);
  EXPECT_THROW(parse_number("1e999"), ValueError);
}

}  // namespace
}  // namespace tilecast
