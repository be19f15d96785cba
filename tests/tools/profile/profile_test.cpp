#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "sim/arch/dav_2201.h"
#include "support/sandbox.h"
#include "support/sanitised.h"
#include "tools/judge/submission.h"

namespace tilecast::test {
namespace {

using Json = nlohmann::json;
using Kind = judge::Failure::Kind;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kToolkit = TILECAST_BIN_DIR "/../lib/tilecast/cann";
constexpr int kStoreLine = 25;

/// Of a text profile of `./prog`. The larger process counts, be it the profiler or the program.
std::int64_t peak_kib(int launches) {
  const std::string count = std::to_string(launches);
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execl(TILECAST_BIN_DIR "/tilecast", "tilecast", "profile", "--", "./prog", "-n", count.c_str(),
          nullptr);
    _exit(1);
  }
  int status = -1;
  rusage usage = {};
  wait4(child, &status, 0, &usage);
  EXPECT_EQ(status, 0);
  return usage.ru_maxrss;
}

class Profile : public Sandbox {
 protected:
  static Json json_of(const std::string& arguments) {
    const Outcome outcome = shell("tilecast profile --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }
};

TEST_F(Profile, OneSubmissionSurvivesEveryKindOfCase) {
  judge::Submission submission(KERNEL, {2, 1, {}}, kToolkit);
  ASSERT_FALSE(submission.compilation().failure) << submission.compilation().printed;
  std::vector<float> x(192);
  std::iota(x.begin(), x.end(), 0.0F);
  std::vector<float> y(192);
  const auto run = [&](std::int64_t length, int cores, judge::Limits limits = {}) {
    const auto tensor = [&](std::vector<float>& values) {
      return judge::Tensor{
          judge::ContestType::f32, {length}, length * sizeof(float), values.data()};
    };
    const judge::OutputByte last = {0, length * sizeof(float) - 1};
    return submission.run({{tensor(x), tensor(x)}, {tensor(y)}, {}, "", cores, true, last}, limits);
  };
  const auto kind_of = [](const judge::CaseResult& result) {
    return result.failure ? result.failure->kind : Kind::compile_error;
  };

  EXPECT_EQ(kind_of(run(1, 1)), Kind::crash);
  EXPECT_EQ(kind_of(run(2, 1, {.time = std::chrono::milliseconds(200)})), Kind::time_limit);
  EXPECT_EQ(kind_of(run(3, 1, {.memory_bytes = 100 << 20})), Kind::memory_limit);

  const judge::CaseResult overrun = run(128, 3);
  ASSERT_FALSE(overrun.seen.findings.empty()) << overrun.printed;
  EXPECT_EQ(overrun.seen.findings[0].check, tilecast_sim::Check::out_of_bounds);

  const judge::CaseResult whole = run(192, 3);
  EXPECT_EQ(y[191], 382);
  EXPECT_EQ(whole.printed, "length 192\n");
  EXPECT_EQ(whole.seen.launches, 1);
  EXPECT_EQ(whole.seen.profiles.size(), 1);
  EXPECT_TRUE(whole.seen.findings.empty());
  EXPECT_TRUE(whole.seen.changed_inputs.empty());
  const judge::Writer writer = whole.seen.writer.value_or(judge::Writer{});
  EXPECT_EQ(writer.core, 2);
  EXPECT_EQ(writer.source, (tilecast_sim::SourceLine{KERNEL, kStoreLine}));

  EXPECT_FALSE(run(192, 2).seen.writer);
  EXPECT_EQ(bytes(y).substr(512), std::string(256, judge::kPoison));
  EXPECT_THAT(run(64, 1).seen.changed_inputs, testing::ElementsAre(1));
}

TEST_F(Profile, StatesTheErrorOfTheModel) {
  const tilecast_sim::Pace pace = tilecast_sim::dav_2201::pace();
  const Json error = json_of("add f32:8 f32:8")["model_error"];
  EXPECT_EQ(error["median"], pace.median_error);
  EXPECT_EQ(error["ninth_decile"], pace.ninth_decile_error);
  EXPECT_THAT(shell("tilecast profile add f32:8 f32:8").out,
              HasSubstr("launch\nModel error    " +
                        std::to_string(std::lround(100 * pace.median_error)) + "% at the median"));
}

TEST_F(Profile, TheRooflineCountsOnlyWhatTheCallNeeds) {
  const Json add = json_of("add f32:512x512 f32:512");
  const double launch_us = add["busy_us"]["launch"];
  EXPECT_NEAR(add["roofline_us"], launch_us + 513 * 2048 / 1.45e6, 1e-9);
  EXPECT_GT(add["modelled_us"], 0);
  EXPECT_EQ(add["launches"], 1);
  EXPECT_EQ(add["scalar_gm_accesses"], 0);
  EXPECT_NEAR(json_of("addr f32:512x512 f32:512 f32:512 --beta 0")["roofline_us"],
              launch_us + 514 * 2048 / 5.2e6, 1e-9);
  EXPECT_EQ(json_of("add f32:0 f32:1")["launches"], 0);
}

TEST_F(Profile, DenseOperandsAreTimedAsExported) {
  const std::string call = "'x, s, b, unread: x * s + b, x > b' f16:512x512 0.5 f32:512 f32:512";
  const Json json = json_of(call);
  ASSERT_EQ(json["form"], "exported") << json["form_detail"];
  EXPECT_EQ(json["launches"], 1);
  EXPECT_NEAR(json["roofline_us"],
              json["busy_us"]["launch"].get<double>() + (2 * 512 * 512 + 2048) / 1.45e6, 1e-9);
  const std::string source = json["form_detail"];
  EXPECT_EQ(json["lines"][0]["file"], source);
  EXPECT_EQ(json_of("'x, s, b, unread: x * s + b, x > b' f16:9x3 0.5 f32:3:T f32:1")["form_detail"],
            source);
}

TEST_F(Profile, TheWalkerStandsInAndSaysWhy) {
  const Json transposed = json_of("add f32:64x64:T f32:64");
  EXPECT_EQ(transposed["form"], "walked");
  EXPECT_THAT(transposed["form_detail"].dump(), HasSubstr("only dense"));
  const Outcome outcome = shell("TILECAST_CXX=missing-compiler tilecast profile add f32:8 2");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Kernel         walked: "));
  EXPECT_THAT(outcome.out, HasSubstr("missing-compiler"));
}

TEST_F(Profile, AKernelsSourceStaysText) {
  std::string source = read_file(KERNEL);
  write_file("my kernel.asc", source.replace(source.find("REMARK"), 6, "</script><b>\xD6\xD0"));
  const Json json = json_of(
      "add f32:128 f32:128 --cores 2 --kernel 'my kernel.asc' --html p.html --trace t.json");
  EXPECT_THAT(json["lines"].dump(), HasSubstr("// </script><b>\xE4\xB8\xAD"));
  EXPECT_EQ(json["lines"][0]["file"], "my kernel.asc");
  EXPECT_THAT(read_file("p.html"), HasSubstr("\\u003c/script>\\u003cb>"));
  EXPECT_THAT(read_file("p.html"), Not(HasSubstr("<b>")));
  EXPECT_THAT(Json::parse(read_file("t.json"))["traceEvents"].dump(),
              HasSubstr("my kernel.asc:25"));
}

TEST_F(Profile, AProgramsLaunchesAreAddedUp) {
  ASSERT_EQ(shell("tilecast cc '" KERNEL "' -o prog").status, 0);
  const Json json = json_of("-- ./prog --help");
  EXPECT_EQ(json["launches"], 30);
  EXPECT_EQ(json["kernels"].size(), 1);
  EXPECT_EQ(json["dma_calls"], 30 * 2 * 3);
  const Outcome failed = shell("tilecast profile -- sh -c './prog; exit 3'");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("in 30 launches"));
  EXPECT_THAT(failed.out, HasSubstr("not measured on a card"));
  EXPECT_THAT(failed.err, HasSubstr("exited with status 3"));

  // AddressSanitizer holds on to what is freed, so peak memory means nothing there.
  if (!kIsSanitised) {
    EXPECT_LT(peak_kib(3000), peak_kib(30) + 4096);
  }
}

TEST_F(Profile, ABaselineIsSetBesideTheNewTimes) {
  const Json before = json_of("add f32:2048x512 f32:512 --cores 1");
  write_file("before.json", before.dump());
  const std::string arguments = "add f32:2048x512 f32:512 --cores 4 --baseline before.json";
  const Json after = json_of(arguments);
  const Json& baseline = after["baseline"];
  EXPECT_EQ(baseline["modelled_us"], before["modelled_us"]);
  EXPECT_EQ(baseline["change_us"],
            after["modelled_us"].get<double>() - before["modelled_us"].get<double>());
  const Json load = {{"name", "MTE2"},
                     {"before_us", before["busy_us"]["MTE2"]},
                     {"after_us", after["busy_us"]["MTE2"]}};
  EXPECT_EQ(baseline["changes"].at(0), load);
  EXPECT_THAT(baseline["changes"].dump(), HasSubstr("MTE2 at "));
  EXPECT_THAT(shell("tilecast profile " + arguments).out, HasSubstr("times as fast"));

  for (const std::string& text :
       {std::string(), std::string("{}"), std::string(100000, '['), before.dump().substr(0, 99)}) {
    write_file("before.json", text);
    const Outcome outcome = shell("tilecast profile " + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("'before.json' is not a report"));
  }
}

TEST_F(Profile, MistakesGetAClearMessage) {
  write_file("k.asc", "#error unfinished\n");
  const std::vector<std::tuple<std::string, int, std::string>> mistakes = {
      {"", 2, "give an operator"},
      {"./prog", 2, "comes after '--'"},
      {"-- ./missing", 2, "cannot run './missing'"},
      {"-- true", 2, "launched no kernel"},
      {"add f32:8 f32:8 --chip 610", 2, "unknown chip"},
      {"add f32:8 f32:8 --chip 310P", 2, "Ascend310P3 has no timing data"},
      {"add f32:8 f32:8 --html no/p.html", 2, "no/p.html"},
      {"add f32:1000000x1 f32:1000000", 2, "do not fit"},
      {"add f32:8 f32:8 --baseline missing.json", 2, "cannot read 'missing.json'"},
      {"add f32:8 f32:8 --baseline k.asc --html k.asc", 2, "would overwrite"},
      {"add f32:8 f32:8 --case f32:8", 2, "--case needs --problem"},
      {"add f32:8 f32:8 --problem p.py", 2, "takes no operator"},
      {"--problem p.py --case f32:8", 2, "needs --kernel"},
      {"--problem p.py --kernel k.asc", 2, "needs --case"},
      {"--problem k.asc --kernel x --case f32:8 --trace k.asc", 2, "would overwrite"},
      {"add f32:8 f32:8 --kernel missing.asc", 2, "cannot read 'missing.asc'"},
      {"add f32:8 f32:8 --kernel k.asc --alpha 2", 2, "takes no alpha"},
      {"add f32:8x8:T f32:8 --kernel k.asc", 2, "only dense"},
      {"add f32:8 f32:8 --kernel k.asc --html ./k.asc", 2, "would overwrite"},
      {"add f32:8 f32:8 --kernel k.asc --html p.html", 1, "'k.asc' does not compile"}};
  for (const auto& [arguments, status, message] : mistakes) {
    const Outcome outcome = shell("tilecast profile " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_THAT(files(), testing::ElementsAre("k.asc"));
}

}  // namespace
}  // namespace tilecast::test
