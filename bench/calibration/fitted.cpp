// The Add variants and copy patterns of the vendor's best-practice samples.
#include <array>

#include "bench/calibration/calibration.h"

namespace calibration {
namespace {

using namespace AscendC;

constexpr const char* kChip = "910B1";
constexpr uint32_t kAddSide = 8192;
constexpr uint32_t kCopySide = 12288;
constexpr uint32_t kKiB = 1024;

struct AddVariant {
  const char* name;
  double published_us;
  int cores;
  uint32_t tile_bytes;
  uint32_t buffers = 1;
  bool bypass_l2 = false;
  bool apart = false;
  bool scalar = false;
};

struct Tiles {
  LocalTensor<half> x;
  LocalTensor<half> y;
  LocalTensor<half> z;
};

Tiles tiles_for(const AddVariant& variant, uint32_t buffer) {
  constexpr uint32_t kSlot = 32 * kKiB;
  const auto at = [&](uint32_t address) {
    return LocalTensor<half>(TPosition::VECCALC, address, variant.tile_bytes / sizeof(half));
  };
  const uint32_t x = (variant.apart ? 2 : 3) * kSlot * buffer;
  if (variant.apart)
    return {at(x), at(x + variant.tile_bytes), at(4 * kSlot + buffer * variant.tile_bytes)};
  return {at(x), at(x + kSlot), at(x + 2 * kSlot)};
}

void add_by_element(const Tiles& tiles, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) {
    const auto sum =
        static_cast<float>(tiles.x.GetValue(i)) + static_cast<float>(tiles.y.GetValue(i));
    tiles.z.SetValue(i, static_cast<half>(sum));
  }
}

void add(const AddVariant& variant, uint32_t rows, GlobalTensor<half> x, GlobalTensor<half> y,
         const GlobalTensor<half>& z) {
  if (variant.bypass_l2) {
    x.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    y.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  }
  const uint32_t begin = rows * GetBlockIdx() / variant.cores * kAddSide;
  const uint32_t end = rows * (GetBlockIdx() + 1) / variant.cores * kAddSide;
  const uint32_t tile = variant.tile_bytes / sizeof(half);
  const auto buffers = static_cast<int>(variant.buffers);
  for (int id = 0; id < buffers; ++id) {
    SetFlag<HardEvent::V_MTE2>(id);
    SetFlag<HardEvent::MTE3_V>(id);
  }
  int id = 0;
  for (uint32_t at = begin; at < end; at += tile, id = (id + 1) % buffers) {
    const Tiles tiles = tiles_for(variant, id);
    const uint32_t count = std::min(tile, end - at);
    WaitFlag<HardEvent::V_MTE2>(id);
    DataCopy(tiles.x, x[at], count);
    DataCopy(tiles.y, y[at], count);
    SetFlag<HardEvent::MTE2_V>(id);
    WaitFlag<HardEvent::MTE2_V>(id);
    WaitFlag<HardEvent::MTE3_V>(id);
    if (variant.scalar) {
      add_by_element(tiles, count);
    } else {
      Add(tiles.z, tiles.x, tiles.y, static_cast<int32_t>(count));
    }
    SetFlag<HardEvent::V_MTE2>(id);
    SetFlag<HardEvent::V_MTE3>(id);
    WaitFlag<HardEvent::V_MTE3>(id);
    DataCopy(z[at], tiles.z, count);
    SetFlag<HardEvent::MTE3_V>(id);
  }
  for (id = 0; id < buffers; ++id) {
    WaitFlag<HardEvent::V_MTE2>(id);
    WaitFlag<HardEvent::MTE3_V>(id);
  }
}

struct CopyPattern {
  const char* name;
  double published_us;
  uint32_t bursts;
  uint32_t burst_bytes;
  uint32_t columns = kCopySide;
  uint32_t readings = 1;
  uint32_t strips = 1;
  uint32_t divisor = 1;  ///< A pattern whose time is linear runs on this fraction of the rows.
};

void copy(const CopyPattern& pattern, const GlobalTensor<half>& matrix) {
  const uint32_t width = pattern.burst_bytes / sizeof(half);
  const LocalTensor<half> tile(TPosition::VECIN, 0, pattern.bursts * width);
  constexpr uint32_t kRows = kCopySide / kCores;
  const uint32_t first = GetBlockIdx() * kRows;
  const uint32_t strip = pattern.columns / pattern.strips;
  for (uint32_t pass = 0; pass < pattern.strips * pattern.readings; ++pass) {
    const uint32_t left = pass / pattern.readings * strip;
    for (uint32_t row = first; row < first + kRows / pattern.divisor; row += pattern.bursts) {
      for (uint32_t column = left; column < left + strip; column += width) {
        const uint32_t length = std::min(width, left + strip - column);
        const DataCopyExtParams shape(pattern.bursts, length * sizeof(half),
                                      (pattern.columns - length) * sizeof(half), 0, 0);
        DataCopyPad(tile, matrix[row * pattern.columns + column], shape,
                    DataCopyPadExtParams<half>());
      }
    }
  }
}

double scaled_us(const tilecast_sim::Profile& profile, uint32_t factor) {
  return profile.launch_us + (profile.microseconds - profile.launch_us) * factor;
}

}  // namespace

std::vector<Row> add_table() {
  constexpr std::array<AddVariant, 7> kVariants = {{
      {"1 core, scalar loop, 8 KiB tiles", 1239689, 1, 8 * kKiB, 1, false, false, true},
      {"1 core, vector, 8 KiB tiles", 6909.6, 1, 8 * kKiB},
      {"48 cores, 8 KiB tiles", 306.6, kCores, 8 * kKiB},
      {"32 KiB tiles", 268.5, kCores, 32 * kKiB},
      {"+ double buffering", 264.0, kCores, 32 * kKiB, 2},
      {"+ inputs bypass L2", 187.7, kCores, 32 * kKiB, 2, true},
      {"+ sources 256 bytes apart", 184.5, kCores, 32 * kKiB - 256, 2, true, true},
  }};
  // The scalar loop's time is linear in its rows, so it runs on this fraction of them.
  constexpr uint32_t kScalarDivisor = 512;
  constexpr uint64_t kBytes = sizeof(half) * kAddSide * kAddSide;
  const Buffer x(kBytes);
  const Buffer y(kBytes);
  const Buffer z(kBytes);
  std::vector<Row> rows;
  for (const AddVariant& variant : kVariants) {
    const uint32_t divisor = variant.scalar ? kScalarDivisor : 1;
    const tilecast_sim::Profile it = profile(kChip, variant.cores, [&] {
      add(variant, kAddSide / divisor, x.as<half>(), y.as<half>(), z.as<half>());
    });
    rows.push_back({variant.name, variant.published_us, scaled_us(it, divisor)});
  }
  return rows;
}

std::vector<Row> copy_table() {
  constexpr std::array<CopyPattern, 6> kPatterns = {{
      {"1 burst of 128 bytes", 564.8, 1, 128, kCopySide, 1, 1, 16},
      {"64 bursts of 128 bytes", 233.5, 64, 128},
      {"64 bursts of 2048 bytes", 215.8, 64, 2048},
      {"the same, with rows of 12287", 275.3, 64, 2048, kCopySide - 1},
      {"the whole matrix four times", 828.1, 64, 2048, kCopySide, 4},
      {"each quarter four times", 365.7, 64, 2048, kCopySide, 4, 4},
  }};
  const Buffer matrix(sizeof(half) * kCopySide * kCopySide);
  std::vector<Row> rows;
  rows.reserve(kPatterns.size());
  for (const CopyPattern& pattern : kPatterns) {
    // As in the sample, each copy overwrites the last without waiting for it.
    const tilecast_sim::Profile it = profile(
        kChip, kCores, [&] { copy(pattern, matrix.as<half>()); }, true);
    rows.push_back({pattern.name, pattern.published_us, scaled_us(it, pattern.divisor)});
  }
  return rows;
}

}  // namespace calibration
