// What `tilecast bench` accepts and prints. No test here depends on how long anything takes.
#include "tools/bench/command.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tools/bench/cases.h"
#include "tools/bench/draw.h"

namespace tilecast::bench {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kTinyCases = R"({
  "large": [
    {"name": "add-row", "op": "add", "inputs": ["f32:100x3", "f16:3"]},
    {"name": "add-turned", "op": "add", "inputs": ["i8:20x30", "i8:20x30:T"], "alpha": -3},
    {"name": "addr", "op": "addr", "inputs": ["bf16:9x5", "bf16:9", "bf16:5"], "beta": 0.5}],
  "small": [{"name": "where", "op": "where", "inputs": ["bool:4", "f64:4", "f64:1"]}]})";

class Bench : public testing::Test {
 protected:
  ~Bench() override {
    std::remove(path.c_str());
    set_num_threads(threads_);
  }

  void use_cases(const std::string& text) {
    std::ofstream(path) << text;
    options.cases = path;
  }

  std::string text() const {
    testing::internal::CaptureStdout();
    const int status = bench_command(options);
    std::string output = testing::internal::GetCapturedStdout();
    EXPECT_EQ(status, 0);
    return output;
  }

  Json json() {
    options.json = true;
    return Json::parse(text());
  }

  void expect_refusal(const std::string& message) const {
    EXPECT_THAT([&] { bench_command(options); }, ThrowsMessage<Error>(HasSubstr(message)));
  }

  const std::string path = testing::TempDir() + "bench-" + std::to_string(getpid()) + ".json";
  BenchOptions options;

 private:
  const int threads_ = get_num_threads();
};

std::vector<std::string> names(const Json& rows) {
  std::vector<std::string> result;
  for (const Json& row : rows) result.push_back(row.at("name"));
  return result;
}

TEST_F(Bench, JsonHasExactlyTheDocumentedKeys) {
  use_cases(kTinyCases);
  const auto keys = [](const Json& object) {
    std::string result;
    for (const auto& item : object.items()) result += item.key() + " ";
    return result;
  };
  const Json report = json();
  EXPECT_EQ(keys(report),
            "cpu extra_memory_bytes geomean_share instruction_set large scaling scaling_ratio "
            "small threads worst_share ");
  EXPECT_EQ(keys(report["large"][0]), "bytes elements limit_seconds name seconds share ");
  EXPECT_EQ(keys(report["small"][0]), "bytes elements name seconds ");
}

TEST_F(Bench, FiguresAgreeWithEachOther) {
  use_cases(kTinyCases);
  options.threads = 3;
  const Json report = json();
  EXPECT_EQ(report["threads"].get<int>(), 3);
  EXPECT_EQ(report["large"][0]["elements"].get<int>(), 300);
  EXPECT_EQ(report["large"][0]["bytes"].get<int>(), 300 * 4 + 3 * 2 + 300 * 4);

  double product = 1;
  double worst = INFINITY;
  for (const Json& row : report["large"]) {
    const double share = row["share"];
    EXPECT_DOUBLE_EQ(share, row["limit_seconds"].get<double>() / row["seconds"].get<double>());
    product *= share;
    worst = std::min(worst, share);
  }
  EXPECT_NEAR(report["geomean_share"].get<double>() / std::cbrt(product), 1, 1e-9);
  EXPECT_EQ(report["worst_share"].get<double>(), worst);
}

TEST_F(Bench, TextShowsEveryCaseAndTheSummary) {
  use_cases(kTinyCases);
  EXPECT_THAT(text(), AllOf(HasSubstr("\nadd-row "), HasSubstr("\nadd-turned "),
                            HasSubstr("\nwhere "), HasSubstr("geometric mean")));
}

TEST_F(Bench, FilterKeepsMatchingNames) {
  use_cases(kTinyCases);
  options.filter = "add-";
  const Json report = json();
  EXPECT_THAT(names(report["large"]), testing::ElementsAre("add-row", "add-turned"));
  EXPECT_TRUE(report["small"].empty());
}

TEST_F(Bench, QuickKeepsOneLargeCasePerOperator) {
  use_cases(kTinyCases);
  options.quick = true;
  const Json report = json();
  EXPECT_THAT(names(report["large"]), testing::ElementsAre("add-row", "addr"));
  EXPECT_TRUE(report["small"].empty());
}

TEST_F(Bench, TimesOneCaseFromTheCommandLine) {
  options.op = "add";
  options.operands = {"i32:5x3", "i32:3"};
  options.alpha = "2";
  const Json report = json();
  EXPECT_THAT(names(report["small"]), testing::ElementsAre("add i32:5x3 i32:3"));
  EXPECT_TRUE(report["geomean_share"].is_null());
}

TEST_F(Bench, TimesFormulas) {
  use_cases(R"({"large": [{"name": "f", "formula": "log(x) * k, x > y", "outputs": ["f16", "i16"],
                           "inputs": {"y": "i8:3", "k": "2.5", "x": "f32:100x3:P10:+"}}]})");
  EXPECT_EQ(json()["large"][0]["bytes"].get<int>(), 300 * 4 + 3 + 300 * 2 + 300 * 2);
}

TEST_F(Bench, ASeedGivesTheSameCasesEverywhere) {
  options.draw = 1;
  options.list = true;
  const std::string listed = text();
  EXPECT_THAT(listed, testing::StartsWith("add i32:439x22x26x50:P0312 i32:439x22x26x1\n"));
  options.draw = 2;
  EXPECT_NE(text(), listed);
  options.cases = path;
  expect_refusal("cannot be combined");
}

TEST(DrawnCases, AreLargeAndEveryThirdIsPermuted) {
  const std::vector<Case> cases = draw_cases(7);
  ASSERT_EQ(cases.size(), 60);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_THAT(bytes_of(cases[i].outputs[0]), AllOf(testing::Gt(32 << 20), testing::Le(48 << 20)));
    EXPECT_EQ(cases[i].name.find(":P") != std::string::npos, i % 3 == 0) << cases[i].name;
  }
}

TEST_F(Bench, TheShippedCasesAreValid) {
  EXPECT_EQ(bench::built_in_suite().large.size(),
            bench::read_suite(BENCH_FOLDER "/cases.json").large.size());
  EXPECT_FALSE(bench::read_suite(BENCH_FOLDER "/more_cases.json").large.empty());
  EXPECT_FALSE(bench::read_suite(BENCH_FOLDER "/formulas.json").large.empty());
}

TEST_F(Bench, RefusesBadFiles) {
  const auto one_case = [](const std::string& fields) {
    return R"({"small": [{"name": "x", "op": "add", )" + fields + "}]}";
  };
  const std::pair<std::string, std::string> files[] = {
      {"", "not JSON"},
      {R"({"large": [)", "not JSON"},
      {"[]", "expected an object"},
      {"{}", "there is no case"},
      {R"({"lrage": []})", "unknown key 'lrage'"},
      {R"({"large": 3})", "'large' must be a list"},
      {R"({"large": [{}]})", "large case 1: '"},
      {one_case(R"("inputs": ["f32:2", 2])"), "'inputs' must be a list of strings"},
      {one_case(R"("inputs": ["f32:2", "f32:2"], "alpha": "2")"), "'alpha' must be a number"},
      {one_case(R"("inputs": ["f32:2"])"), "small case 1: "},
      {one_case(R"("inputs": ["f32:2", "f32:3"])"), "broadcast"},
      {one_case(R"("inputs": ["f32:0", "f32:1"])"), "nothing to time"},
      {one_case(R"("inputs": {"x1": "f32:2", "y": "f32:2"})"), "unknown key 'y'"},
      {one_case(R"("inputs": {"x1": "f32:2"})"), "'x2' must be a string"},
      {one_case(R"("inputs": ["f32:2", "1"], "outputs": [])"), "must list 1 dtype"},
      {one_case(R"("inputs": ["f32:2", "1"], "outputs": ["i8"])"), "cannot be stored as i8"},
      {one_case(R"("formula": "-x", "inputs": ["f32:2"])"), "unknown key 'op'"},
  };
  for (const auto& [content, message] : files) {
    SCOPED_TRACE(content);
    use_cases(content);
    expect_refusal(path + ": ");
    expect_refusal(message);
  }
  std::remove(path.c_str());
  expect_refusal("No such file");
  options.cases = testing::TempDir();
  expect_refusal("cannot be read");
}

TEST_F(Bench, RefusesOptionsThatSelectNothingOrClash) {
  options.filter = "nonesuch";
  expect_refusal("no case has 'nonesuch' in its name");
  options.alpha = "2";
  expect_refusal("need an operator");
  options.op = "add";
  expect_refusal("cannot be combined");
}

TEST_F(Bench, RefusesTensorsLargerThanMemory) {
  options.op = "add";
  options.operands = {"f32:100000000x1", "f32:100000000"};
  expect_refusal("more memory than there is");
}

}  // namespace
}  // namespace tilecast::bench
