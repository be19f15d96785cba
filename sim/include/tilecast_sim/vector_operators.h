// `z = x + y` and `bits = x < y`, on whole tensors.
#pragma once

#include "tilecast_sim/compare.h"
#include "tilecast_sim/vector.h"

namespace tilecast_sim {
namespace lanewise {

/// An operator cannot have a default argument, but its parameter's constructor can.
template <class T>
struct RightSide {
  RightSide(const AscendC::LocalTensor<T>& tensor, TILECAST_HERE) : tensor(tensor), site(site) {}

  AscendC::LocalTensor<T> tensor;
  Site site;
};

/// Does nothing until it is assigned to a tensor.
template <class T>
struct Expression {
  using Tensor = AscendC::LocalTensor<T>;

  void tilecast_store(const Tensor& dst) const {
    call(dst, left, right.tensor, dst.GetSize(), right.site);
  }

  void (*call)(const Tensor&, const Tensor&, const Tensor&, int64_t, Site);
  Tensor left;
  RightSide<T> right;
};

template <class T>
struct Comparison {
  template <class U>
  void tilecast_store(const AscendC::LocalTensor<U>& dst) const {
    AscendC::Compare(dst, left, right.tensor, mode, left.GetSize(), right.site);
  }

  AscendC::CMPMODE mode;
  AscendC::LocalTensor<T> left;
  RightSide<T> right;
};

}  // namespace lanewise
}  // namespace tilecast_sim

#define TILECAST_OPERATOR(symbol, Result, what)                                           \
  template <class T>                                                                      \
  __attribute__((warn_unused_result)) tilecast_sim::lanewise::Result<T> operator symbol(  \
      const LocalTensor<T>& left,                                                         \
      const tilecast_sim::lanewise::Given<tilecast_sim::lanewise::RightSide<T>>& right) { \
    return {what, left, right};                                                           \
  }

namespace AscendC {

TILECAST_OPERATOR(+, Expression, Add<T>)
TILECAST_OPERATOR(-, Expression, Sub<T>)
TILECAST_OPERATOR(*, Expression, Mul<T>)
TILECAST_OPERATOR(/, Expression, Div<T>)
TILECAST_OPERATOR(&, Expression, And<T>)
TILECAST_OPERATOR(|, Expression, Or<T>)
TILECAST_OPERATOR(<, Comparison, CMPMODE::LT)
TILECAST_OPERATOR(>, Comparison, CMPMODE::GT)
TILECAST_OPERATOR(==, Comparison, CMPMODE::EQ)
TILECAST_OPERATOR(<=, Comparison, CMPMODE::LE)
TILECAST_OPERATOR(>=, Comparison, CMPMODE::GE)
TILECAST_OPERATOR(!=, Comparison, CMPMODE::NE)

}  // namespace AscendC

#undef TILECAST_OPERATOR
