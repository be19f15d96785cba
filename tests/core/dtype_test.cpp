#include "core/dtype.h"

#include <gtest/gtest.h>

#include "support/value.h"

namespace tilecast::test {
namespace {

TEST(DTypes, HaveTheirNamesAndSizes) {
  ASSERT_EQ(kDTypes.size(), kAllTypes.size());
  for (const DType dtype : kAllTypes) {
    EXPECT_EQ(name_of(dtype), type_name(dtype));
    EXPECT_EQ(size_of(dtype), width(dtype));
    EXPECT_EQ(dtype_named(type_name(dtype)), dtype);
  }
  EXPECT_FALSE(dtype_named("u16").has_value());
}

TEST(DTypes, PromoteAndCastAsInPyTorch) {
  for (const DType a : kAllTypes) {
    for (const DType b : kAllTypes) {
      SCOPED_TRACE(type_name(a) + " and " + type_name(b));
      EXPECT_EQ(promote(a, b), promoted(a, b));
      EXPECT_EQ(can_cast(a, b), may_store(a, b));
    }
  }
}

}  // namespace
}  // namespace tilecast::test
