// Runs a vector function between a copy into UB and a copy out.
#pragma once

#include "sim/dav_3510/rig.h"

namespace tilecast_sim::test {

template <class T>
T* pointer_into(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

/// What the output holds where nothing is stored.
constexpr int kKept = 99;

/// Both buffers have 1 KiB, and the input counts up from 0. There must be no finding.
template <class T, class Body>
std::vector<T> stored_by(const Body& body) {
  constexpr uint32_t kCount = 1024 / sizeof(T);
  const Gm<T> x(counting<T>(kCount));
  const Gm<T> y(std::vector<T>(kCount, kKept));
  const auto kernel = [&] {
    const auto in = loaded(x, 0, kCount);
    const auto out = loaded(y, 1024, kCount);
    __VEC_SCOPE__ { body(pointer_into(in), pointer_into(out)); }
    hand_over<AscendC::HardEvent::V_MTE3>();
    DataCopy(y.tensor(), out, kCount);
  };
  EXPECT_THAT(run(on_950(), kernel), testing::IsEmpty());
  return y.values();
}

/// The output of `stored_by`, if its first `count` elements are `element(i)`.
template <class T, class Element>
std::vector<T> output_of(int count, const Element& element) {
  std::vector<T> values(1024 / sizeof(T), kKept);
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(element(i));
  return values;
}

}  // namespace tilecast_sim::test
