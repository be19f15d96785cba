#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "base/json.h"
#include "base/serialise.h"

namespace tilecast {
namespace {

struct Record {
  std::array<std::string, 2> names;
  std::vector<std::optional<double>> values;
  bool is_set = false;

  bool operator==(const Record&) const = default;
};

struct Fields {
  static auto of(Record& r) { return std::tie(r.names, r.values, r.is_set); }
};

std::vector<Record> records_in(std::string_view bytes) {
  return Deserialiser<Fields>(bytes, "cut short").next<std::vector<Record>>();
}

TEST(Serialising, RestoresAValueAndRefusesEachPartOfIt) {
  const std::vector<Record> records = {{{"a", std::string(3, '\0')}, {1.5, std::nullopt}, true},
                                       {}};
  std::string bytes;
  serialise<Fields>(bytes, records);
  EXPECT_EQ(records_in(bytes), records);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(records_in(bytes.substr(0, size)), std::runtime_error);
  }
  EXPECT_THROW(records_in(std::string(64, '\x7f')), std::runtime_error);
}

TEST(JsonLines, KeepOrderAndAreAlwaysUtf8) {
  const Json json = {{"z", "a,\nb\xff"}, {"a", {1, 2}}, {"none", Json::array()}};
  EXPECT_EQ(json_line(json), "{\"z\": \"a,\\nb\uFFFD\", \"a\": [1, 2], \"none\": []}");
}

}  // namespace
}  // namespace tilecast
