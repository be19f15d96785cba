// What each load and store moves.
#include "sim/dav_3510/ub_bench.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC::Reg;
using enum LoadDist;
using enum PostLiteral;
using Element = int (*)(int);

template <class T, LoadDist dist>
void expect_load(int offset, Element element) {
  const auto stored = stored_by<T>([&](T* in, T* out) {
    RegTensor<T> value;
    LoadAlign<T, dist>(value, in + offset);
    StoreAlign(out, value, CreateMask<T>());
  });
  EXPECT_EQ(stored, output_of<T>(256 / sizeof(T), element)) << static_cast<int>(dist);
}

TEST(RegisterLoads, EveryModeSpreadsItsElements) {
  expect_load<uint64_t, LoadDist::DIST_NORM>(4, [](int i) { return 4 + i; });
  expect_load<uint8_t, DIST_BRC_B8>(3, [](int) { return 3; });
  expect_load<uint16_t, DIST_BRC_B16>(3, [](int) { return 3; });
  expect_load<float, DIST_BRC_B32>(255, [](int) { return 255; });
  expect_load<float, DIST_BLK>(8, [](int i) { return 8 + i % 8; });
  expect_load<uint16_t, DIST_E2B_B16>(8, [](int i) { return 8 + i / 16; });
  expect_load<float, DIST_E2B_B32>(8, [](int i) { return 8 + i / 8; });
  expect_load<uint8_t, DIST_US_B8>(0, [](int i) { return i / 2; });
  expect_load<uint16_t, DIST_US_B16>(0, [](int i) { return i / 2; });
  expect_load<uint8_t, DIST_DS_B8>(0, [](int i) { return 2 * i; });
  expect_load<uint16_t, DIST_DS_B16>(0, [](int i) { return 2 * i; });
  expect_load<uint8_t, DIST_UNPACK_B8>(128, [](int i) { return i % 2 == 0 ? 128 + i / 2 : 0; });
  expect_load<uint16_t, DIST_UNPACK_B16>(0, [](int i) { return i % 2 == 0 ? i / 2 : 0; });
  expect_load<float, DIST_UNPACK_B32>(0, [](int i) { return i % 2 == 0 ? i / 2 : 0; });
  expect_load<uint8_t, DIST_UNPACK4_B8>(0, [](int i) { return i % 4 == 0 ? i / 4 : 0; });
}

/// With five lanes of the type `Lane` selected.
template <class T, class Lane, StoreDist dist>
void expect_store(int count, Element element) {
  const auto stored = stored_by<T>([&](T* in, T* out) {
    RegTensor<T> value;
    uint32_t lanes = 5;
    LoadAlign(value, in);
    StoreAlign<T, dist>(out, value, UpdateMask<Lane>(lanes));
  });
  EXPECT_EQ(stored, output_of<T>(count, element)) << static_cast<int>(dist);
}

TEST(RegisterStores, EveryModeStoresOnlyItsLanes) {
  const Element same = [](int i) { return i; };
  expect_store<uint64_t, uint64_t, StoreDist::DIST_NORM>(5, same);
  expect_store<uint8_t, uint8_t, StoreDist::DIST_NORM_B8>(5, same);
  expect_store<uint8_t, uint16_t, StoreDist::DIST_NORM_B16>(10, same);
  expect_store<uint8_t, float, StoreDist::DIST_NORM_B32>(20, same);
  expect_store<uint8_t, float, StoreDist::DIST_FIRST_ELEMENT_B8>(1, same);
  expect_store<uint8_t, float, StoreDist::DIST_FIRST_ELEMENT_B16>(2, same);
  expect_store<uint8_t, float, StoreDist::DIST_FIRST_ELEMENT_B32>(4, same);
  expect_store<uint8_t, uint16_t, StoreDist::DIST_PACK_B16>(5, [](int i) { return 2 * i; });
  expect_store<uint16_t, float, StoreDist::DIST_PACK_B32>(5, [](int i) { return 2 * i; });
  expect_store<float, uint64_t, StoreDist::DIST_PACK_B64>(5, [](int i) { return 2 * i; });
  expect_store<uint8_t, float, StoreDist::DIST_PACK4_B32>(5, [](int i) { return 4 * i; });
}

template <class T, LoadDist load, StoreDist store>
void expect_swapped_neighbours() {
  const auto stored = stored_by<T>([](T* in, T* out) {
    RegTensor<T> even;
    RegTensor<T> odd;
    DataCopy<T, load>(even, odd, in);
    DataCopy<T, store>(out, odd, even, CreateMask<T, MaskPattern::ALLF>());
  });
  EXPECT_EQ(stored, output_of<T>(512 / sizeof(T), [](int i) { return i ^ 1; }));
}

TEST(RegisterPairs, InterleaveWhateverTheMask) {
  expect_swapped_neighbours<uint8_t, DIST_DINTLV_B8, StoreDist::DIST_INTLV_B8>();
  expect_swapped_neighbours<uint16_t, DIST_DINTLV_B16, StoreDist::DIST_INTLV_B16>();
  expect_swapped_neighbours<float, DIST_DINTLV_B32, StoreDist::DIST_INTLV_B32>();
}

TEST(RegisterPairs, HoldTheLowAndHighHalvesOf64Bits) {
  const auto stored = stored_by<uint64_t>([](uint64_t* in, uint64_t* out) {
    RegTensor<uint64_t, RegTraitNumTwo> value;
    uint32_t count = 40;
    LoadAlign(value, in);
    StoreAlign(out, value, UpdateMask<uint64_t, RegTraitNumTwo>(count));
    StoreAlign(reinterpret_cast<uint32_t*>(out + 40),
               reinterpret_cast<RegTensor<uint32_t>&>(value.reg[0]),
               CreateMask<uint32_t, MaskPattern::VL2>());
  });
  EXPECT_EQ(stored, output_of<uint64_t>(41, [](int i) { return i < 40 ? i : 1LL << 32; }));
}

template <MaskPattern pattern>
void expect_pattern(bool (*selects)(int)) {
  const auto stored = stored_by<float>([](float* in, float* out) {
    RegTensor<float> value;
    LoadAlign(value, in);
    StoreAlign(out, value, CreateMask<float, pattern>());
  });
  EXPECT_EQ(stored, output_of<float>(64, [&](int i) { return selects(i) ? i : kKept; }));
}

TEST(Masks, FollowTheirPatterns) {
  expect_pattern<MaskPattern::VL3>([](int i) { return i < 3; });
  expect_pattern<MaskPattern::VL128>([](int) { return true; });
  expect_pattern<MaskPattern::M3>([](int i) { return i % 3 == 0; });
  expect_pattern<MaskPattern::M4>([](int i) { return i % 4 == 0; });
  expect_pattern<MaskPattern::H>([](int i) { return i < 32; });
  expect_pattern<MaskPattern::Q>([](int i) { return i < 16; });
  expect_pattern<MaskPattern::ALLF>([](int) { return false; });
}

TEST(Masks, GoToUbAndBack) {
  const auto stored = stored_by<uint8_t>([](uint8_t* in, uint8_t* out) {
    MaskReg mask;
    LoadAlign<uint8_t, POST_MODE_UPDATE>(mask, in, 32);
    StoreAlign<uint8_t, POST_MODE_UPDATE>(out, mask, 32);
    LoadAlign<uint8_t, MaskDist::DIST_US>(mask, in);
    StoreAlign<uint8_t, MaskDist::DIST_PACK>(out, mask);
    auto* words = reinterpret_cast<uint32_t*>(out + 16);
    UnalignReg rest;
    StoreUnAlign(words, CreateMask<float, MaskPattern::VL3>(), rest);
    StoreUnAlignPost(words, rest, 0);
  });
  EXPECT_EQ(stored, output_of<uint8_t>(56, [](int i) { return i < 48 ? i : i == 48 ? 7 : 0; }));
}

TEST(RegisterAddresses, StepsAndOffsetsCountElements) {
  const auto stored = stored_by<float>([](float* in, float* out) {
    uint32_t count = 150;
    for (uint16_t row = 0; row < 2; ++row) {
      for (uint16_t i = 0; i < 2; ++i) {
        RegTensor<float> value;
        LoadAlign<float, POST_MODE_UPDATE>(value, in, 64);
        StoreAlign(out, value, CreateAddrReg<float>(row, 128, i, 64), UpdateMask<float>(count));
      }
    }
    EXPECT_EQ(count, 0);
  });
  EXPECT_EQ(stored, output_of<float>(150, [](int i) { return i; }));
}

TEST(RegisterAddresses, StridedFormsSkipTheBlocksWithNoLane) {
  const auto stored = stored_by<float>([](float* in, float* out) {
    RegTensor<float> value;
    uint32_t count = 17;
    LoadAlign<float, DataCopyMode::DATA_BLOCK_COPY>(value, in, 3, UpdateMask<float>(count));
    StoreAlign<float, DataCopyMode::DATA_BLOCK_COPY>(out, value, 2, CreateMask<float>());
  });
  const auto element = [](int i) { return i % 16 >= 8 ? kKept : i < 48 ? i / 16 * 24 + i % 8 : 0; };
  EXPECT_EQ(stored, output_of<float>(128, element));
}

TEST(UnalignedStreams, MoveRowsOfAnyLength) {
  for (const int row : {1, 7, 33, 64}) {
    const auto stored = stored_by<float>([&](float* in, float* out) {
      RegTensor<float> value;
      UnalignRegForLoad ahead;
      UnalignRegForStore rest;
      in += 3;
      out += 1;
      LoadUnAlignPre(ahead, in);
      for (uint16_t i = 0; i < 3; ++i) {
        LoadUnAlign(value, ahead, in, row);
        StoreUnAlign(out, value, rest, row);
      }
      StoreUnAlignPost(out, rest, 0);
      Load(value, in);
      Store(out, value, 2);
    });
    EXPECT_EQ(stored, output_of<float>(3 * row + 3, [](int i) { return i == 0 ? kKept : i + 2; }));
  }
}

TEST(IndexedForms, CountElements) {
  const auto stored = stored_by<uint32_t>([](uint32_t* in, uint32_t* out) {
    RegTensor<uint32_t> index;
    RegTensor<uint32_t> value;
    LoadAlign<uint32_t, DIST_E2B_B32>(index, in);
    Gather(value, in + 16, index, CreateMask<uint32_t, MaskPattern::H>());
    Load(index, in + 1);
    Scatter(out, value, index, CreateMask<uint32_t>());
  });
  const auto element = [](int i) { return i == 0 ? kKept : i <= 32 ? 16 + (i - 1) / 8 : 0; };
  EXPECT_EQ(stored, output_of<uint32_t>(65, element));
}

TEST(IndexedForms, WidenBytesAndSplit64Bits) {
  const auto widened = stored_by<uint16_t>([](uint16_t* in, uint16_t* out) {
    RegTensor<uint16_t> index;
    RegTensor<uint16_t> value;
    LoadAlign(index, in);
    Gather(value, reinterpret_cast<int8_t*>(in + 128), index, CreateMask<uint16_t>());
    StoreAlign(out, value, CreateMask<uint16_t>());
  });
  EXPECT_EQ(widened, output_of<uint16_t>(128, [](int i) { return i % 2 == 0 ? 128 + i / 2 : 0; }));

  const auto split = stored_by<uint64_t>([](uint64_t* in, uint64_t* out) {
    RegTensor<uint64_t, RegTraitNumTwo> index;
    RegTensor<uint64_t, RegTraitNumTwo> value;
    const MaskReg all = CreateMask<uint64_t, MaskPattern::ALL, RegTraitNumTwo>();
    LoadAlign(index, in);
    DataCopyGather(value, in + 4, index, all);
    DataCopyScatter(out, value, index, all);
  });
  EXPECT_EQ(split, output_of<uint64_t>(64, [](int i) { return 4 + i; }));
}

TEST(IndexedForms, GatherBTakesOffsetsOfBlocks) {
  const auto stored = stored_by<uint32_t>([](uint32_t* in, uint32_t* out) {
    RegTensor<uint32_t> offsets;
    RegTensor<uint32_t> value;
    LoadAlign<uint32_t, DIST_BRC_B32>(offsets, in + 64);
    GatherB(value, in, offsets, CreateMask<uint32_t, MaskPattern::VL2>());
    StoreAlign(out, value, CreateMask<uint32_t>());
  });
  EXPECT_EQ(stored, output_of<uint32_t>(64, [](int i) { return i < 16 ? 16 + i % 8 : 0; }));
}

}  // namespace
}  // namespace tilecast_sim::test
