// What the example kernels share. They are written to be short, not to be fast.
#pragma once

#include <type_traits>

#include "kernel_operator.h"

using namespace AscendC;

constexpr int64_t kTile = 2048;

/// The product of the sizes of the axes from `first` up to, but without, `end`.
inline int64_t elements_in(const TensorInfo& info, int64_t first, int64_t end) {
  int64_t count = 1;
  for (int64_t axis = first; axis < end; ++axis) count *= info.shape[axis];
  return count;
}

/// Moves tiles between GM, where they have the type T, and UB, where they are floats.
template <class T>
class FloatTiles {
 public:
  __aicore__ FloatTiles(GM_ADDR x, GM_ADDR y) {
    from_.SetGlobalBuffer((__gm__ T*)x);
    to_.SetGlobalBuffer((__gm__ T*)y);
    pipe_.InitBuffer(inputs_, 1, kTile * sizeof(T));
    pipe_.InitBuffer(outputs_, 1, kTile * sizeof(T));
    pipe_.InitBuffer(floats_, 3 * kTile * sizeof(float));
  }

  /// One of three tiles to compute in.
  __aicore__ LocalTensor<float> tile(int which) { return floats_.Get<float>()[which * kTile]; }

  __aicore__ void load(const LocalTensor<float>& tile, int64_t at, uint32_t count) {
    LocalTensor<T> in = inputs_.AllocTensor<T>();
    DataCopyPad(in, from_[at], extent(count), DataCopyPadExtParams<T>{false, 0, 0, 0});
    inputs_.EnQue(in);
    in = inputs_.DeQue<T>();
    convert(tile, in, RoundMode::CAST_NONE, count);
    inputs_.FreeTensor(in);
  }

  __aicore__ void store(const LocalTensor<float>& tile, int64_t at, uint32_t count) {
    LocalTensor<T> out = outputs_.AllocTensor<T>();
    convert(out, tile, RoundMode::CAST_RINT, count);
    outputs_.EnQue(out);
    out = outputs_.DeQue<T>();
    DataCopyPad(to_[at], out, extent(count));
    outputs_.FreeTensor(out);
  }

 private:
  __aicore__ static DataCopyExtParams extent(uint32_t count) {
    return {1, uint32_t(count * sizeof(T)), 0, 0, 0};
  }

  template <class To, class From>
  __aicore__ static void convert(const LocalTensor<To>& to, const LocalTensor<From>& from,
                                 RoundMode mode, uint32_t count) {
    if constexpr (std::is_same_v<To, From>) {
      Muls(to, from, 1.0f, count);
    } else {
      Cast(to, from, mode, count);
    }
  }

  GlobalTensor<T> from_, to_;
  TPipe pipe_;
  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> outputs_;
  TBuf<TPosition::VECCALC> floats_;
};
