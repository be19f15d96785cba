// Runs vector calls on buffers that are filled and read without any instruction.
#pragma once

#include <cmath>
#include <limits>

#include "sim/device/machine/core.h"
#include "sim/support/bench.h"

namespace tilecast_sim::test {

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// Inside a kernel: a tensor in the given 8 KiB of UB, which nothing has written.
template <class T>
AscendC::LocalTensor<T> blank(std::uint32_t slot) {
  return AscendC::LocalTensor<std::uint8_t>(AscendC::TPosition::VECCALC, slot * 8192, 8192)
      .ReinterpretCast<T>();
}

template <class T>
T* raw(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(Core::current()->ub(tensor.tilecast_place().address));
}

/// `values`, then zeros.
template <class T>
AscendC::LocalTensor<T> filled(std::uint32_t slot, const std::vector<T>& values = {}) {
  AscendC::Duplicate(blank<std::int32_t>(slot), 0, 2048);
  std::copy(values.begin(), values.end(), raw(blank<T>(slot)));
  return blank<T>(slot);
}

/// Tells the zeros apart, and takes all NaNs as equal.
void expect_same(const std::vector<long double>& got, const std::vector<long double>& want,
                 Site site);

template <class T>
void expect_values(const AscendC::LocalTensor<T>& tensor, const std::vector<long double>& want,
                   TILECAST_HERE) {
  expect_same({raw(tensor), raw(tensor) + want.size()}, want, site);
}

}  // namespace tilecast_sim::test
