// Stands for any type of the Cube core. Host code includes it too, so it brings no other name.
#pragma once

namespace tilecast_sim {

template <class... T>
struct Cube {
  static_assert(sizeof...(T) + 1 == 0,
                "tilecast simulates the vector core: Cube and Matmul are out of scope");
};

}  // namespace tilecast_sim
