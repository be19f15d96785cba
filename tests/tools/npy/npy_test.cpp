#include "tools/npy/npy.h"

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace tilecast::npy {
namespace {

using namespace test;

using testing::HasSubstr;

std::string error_of(const std::string& file) {
  try {
    parse_npy_header(file);
  } catch (const ValueError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Npy, ReadsAndWritesEachDtypeAsNumPySpellsIt) {
  const std::vector<std::pair<std::string, DType>> spellings = {
      {"<f4", DType::f32}, {"<f2", DType::f16},    {"<V2", DType::bf16}, {"<f8", DType::f64},
      {"|i1", DType::i8},  {"|u1", DType::u8},     {"<i2", DType::i16},  {"<i4", DType::i32},
      {"<i8", DType::i64}, {"|b1", DType::boolean}};
  for (const auto& [descr, dtype] : spellings) {
    const std::string header = npy_file(descr, "(2, 3)", "");
    EXPECT_EQ(make_npy_header(dtype, {2, 3}), header);
    EXPECT_EQ(parse_npy_header(header).dtype, dtype) << descr;
    EXPECT_FALSE(parse_npy_header(header).byte_swapped) << descr;
  }
}

TEST(Npy, WritesPythonTuples) {
  EXPECT_EQ(make_npy_header(DType::f32, {}), npy_file("<f4", "()", ""));
  EXPECT_EQ(make_npy_header(DType::f32, {7}), npy_file("<f4", "(7,)", ""));
}

TEST(Npy, HeadersOfEveryRankAreAlignedAndReadBack) {
  for (int rank = 0; rank <= kMaxRank; ++rank) {
    const Dims shape = std::vector<int>(rank, 1);
    const std::string header = make_npy_header(DType::i8, shape);
    EXPECT_EQ(header.size() % 64, 0U);
    EXPECT_EQ(parse_npy_header(header).data_offset, header.size());
    EXPECT_EQ(parse_npy_header(header).shape, shape);
  }
}

TEST(Npy, ReadsEveryVersionAndSpelling) {
  for (const std::string text : {"{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }   \n",
                                 "{u'descr': u'>i2', u'fortran_order': True, u'shape': (2L, 3L)}\n",
                                 R"({"shape":(2,3,),"fortran_order":True,"descr":">i2"})"}) {
    for (const int version : {1, 2, 3}) {
      const std::string header = npy_preamble_and(text, version);
      const ArrayLayout layout = parse_npy_header(header);
      EXPECT_EQ(layout.dtype, DType::i16);
      EXPECT_EQ(layout.shape, Dims({2, 3}));
      EXPECT_TRUE(layout.fortran_order);
      EXPECT_TRUE(layout.byte_swapped);
      EXPECT_EQ(layout.data_offset, header.size());
    }
  }
}

TEST(Npy, RefusesEveryCutOfAHeader) {
  const std::string header = npy_file("<f4", "(3,)", "");
  for (std::size_t size = 1; size < header.size(); ++size) {
    EXPECT_THAT(error_of(header.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST(Npy, SaysWhatIsWrong) {
  std::string rank_65 = "(";
  for (int axis = 0; axis <= kMaxRank; ++axis) rank_65 += "1,";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty"},
      {"1,2,3\n", "not a .npy file"},
      {"PK\x03\x04 and so on", ".npz"},
      {npy_preamble_and("{}", 4), "version 4.0"},
      {npy_preamble_and("", 2).substr(0, 8) + "\xff\xff\xff\xff", "4294967295 bytes"},
      {npy_file("|O", "(1,)", ""), "object"},
      {npy_file("<c8", "(1,)", ""), "complex"},
      {npy_file("<u4", "(1,)", ""), "'<u4' is not supported"},
      {npy_file("", "(1,)", ""), "'' is not supported"},
      {npy_file("a\nb", "(1,)", ""), "'a?b'"},
      {npy_file("|V2", "(1,)", ""), "ml_dtypes.bfloat16"},
      {npy_file("<f4", "(-1,)", ""), "negative"},
      {npy_file("<f4", "(1.5,)", ""), "expected ')'"},
      {npy_file("<f4", "(99999999999999999999,)", ""), "64 bits"},
      {npy_file("<f4", "(4294967296, 4294967296)", ""), "too large"},
      {npy_file("<f4", rank_65 + ")", "", false, 256), "64 axes"},
      {npy_preamble_and("{'descr': [('a', '<f4')]}"), "structured"},
      {npy_preamble_and("{'descr': '<f4', 'shape': ()}"), "it needs"},
      {npy_preamble_and("{'shape': (), 'shape': ()}"), "repeated"},
      {npy_preamble_and("{'descr"), "not closed"},
      {npy_preamble_and("{} {}"), "text follows"}};
  for (const auto& [file, message] : cases) EXPECT_THAT(error_of(file), HasSubstr(message));
}

}  // namespace
}  // namespace tilecast::npy
