// A plain double-buffered Maximum, to set against the published times of the vendor's operator.
#include <type_traits>

#include "bench/calibration/calibration.h"

namespace calibration {
namespace {

using namespace AscendC;

constexpr uint32_t kTileBytes = 16 << 10;

/// `Wide` is the type in which the vector unit can compare values of T.
template <class T, class Wide>
void compute(const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& y,
             const LocalTensor<Wide>& scratch, int32_t count) {
  if constexpr (std::is_same_v<T, Wide>) {
    Max(z, x, y, count);
  } else {
    const LocalTensor<Wide> other = scratch[kTileBytes / sizeof(T)];
    Cast(scratch, x, RoundMode::CAST_NONE, count);
    Cast(other, y, RoundMode::CAST_NONE, count);
    Max(scratch, scratch, other, count);
    Cast(z, scratch, RoundMode::CAST_RINT, count);
  }
}

template <class T, class Wide>
void maximum(const GlobalTensor<T>& x, const GlobalTensor<T>& y, const GlobalTensor<T>& z,
             uint64_t total) {
  TPipe pipe;
  TQue<TPosition::VECIN, 2> xs;
  TQue<TPosition::VECIN, 2> ys;
  TQue<TPosition::VECOUT, 2> zs;
  TBuf<TPosition::VECCALC> scratch;
  pipe.InitBuffer(xs, 2, kTileBytes);
  pipe.InitBuffer(ys, 2, kTileBytes);
  pipe.InitBuffer(zs, 2, kTileBytes);
  pipe.InitBuffer(scratch, 4 * kTileBytes);
  const uint64_t share = tilecast_sim::round_up((total + kCores - 1) / kCores, 512 / sizeof(T));
  const uint64_t end = std::min(total, share * (GetBlockIdx() + 1));
  for (uint64_t at = share * GetBlockIdx(); at < end; at += kTileBytes / sizeof(T)) {
    const uint64_t count = std::min<uint64_t>(kTileBytes / sizeof(T), end - at);
    const DataCopyExtParams shape(1, count * sizeof(T), 0, 0, 0);
    const auto load = [&](auto& queue, const GlobalTensor<T>& from) {
      const LocalTensor<T> tile = queue.template AllocTensor<T>();
      DataCopyPad(tile, from[at], shape, DataCopyPadExtParams<T>());
      queue.EnQue(tile);
      return queue.template DeQue<T>();
    };
    LocalTensor<T> left = load(xs, x);
    LocalTensor<T> right = load(ys, y);
    LocalTensor<T> result = zs.AllocTensor<T>();
    compute(result, left, right, scratch.Get<Wide>(), static_cast<int32_t>(count));
    xs.FreeTensor(left);
    ys.FreeTensor(right);
    zs.EnQue(result);
    result = zs.DeQue<T>();
    DataCopyPad(z[at], result, shape);
    zs.FreeTensor(result);
  }
}

template <class T, class Wide = T>
Row row(const char* name, double published_us, uint64_t count) {
  const Buffer x(count * sizeof(T));
  const Buffer y(count * sizeof(T));
  const Buffer z(count * sizeof(T));
  const auto kernel = [&] { maximum<T, Wide>(x.as<T>(), y.as<T>(), z.as<T>(), count); };
  return {name, published_us, profile("910B2", kCores, kernel).microseconds};
}

}  // namespace

std::vector<Row> maximum_table() {
  return {row<half>("half [1024, 1024]", 5.76, 1024UL * 1024),
          row<half>("half [1023, 1023]", 5.70, 1023UL * 1023),
          row<float>("float [1000007]", 8.82, 1000007),
          row<float>("float [2048, 2048]", 30.22, 2048UL * 2048),
          row<bfloat16_t, float>("bf16 [4096, 4096]", 66.02, 4096UL * 4096),
          row<half>("half [363, 367, 373]", 188.04, 363UL * 367 * 373),
          row<int32_t>("int32 [8192, 8192]", 641.75, 8192UL * 8192),
          row<int8_t, half>("int8 [8192, 16384]", 316.83, 8192UL * 16384)};
}

}  // namespace calibration
