// An author's round with the example kernel: the report, and then its page in a browser.
#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/sandbox.h"

namespace tilecast::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;
using Texts = std::vector<std::string>;

constexpr const char* kMarkup = "</script><img src=x> &amp; <!--";
constexpr int kWaitingLine = 28;  // ReduceSum ends on the scalar pipe.

/// What probe.js left in the page, where it is percent-encoded.
Json seen_in(const std::string& page) {
  const std::string start = "<pre id=\"seen\">";
  std::string text;
  for (std::size_t at = page.find(start) + start.size(); page.at(at) != '<'; ++at) {
    text += page[at] == '%'
                ? static_cast<char>(std::stoi(page.substr((at += 2) - 1, 2), nullptr, 16))
                : page[at];
  }
  return Json::parse(text);
}

void expect_report(const Json& report) {
  EXPECT_EQ(report["cores"], 4);
  EXPECT_EQ(report["dma_bytes"], 2 * 128 * 4096 * 4);
  const Json& advice = report["advice"].at(0);
  EXPECT_EQ(advice["file"], "k.asc");
  EXPECT_EQ(advice["line"], kWaitingLine);
  EXPECT_GT(advice["saves_us"], 0.1 * report["modelled_us"].get<double>());
  const Json& stall = report["stalls"].at(0);
  EXPECT_EQ(stall["line"], kWaitingLine);
  EXPECT_EQ(stall["waits_for"]["call"], "ReduceSum");
  for (const Json& line : report["lines"]) {
    if (line["line"] == kWaitingLine && line["pipe"] == "S") {
      EXPECT_GE(line["stall_us"], stall["stall_us"]);
    } else {
      EXPECT_LT(line["stall_us"], stall["stall_us"]);
    }
  }
}

void expect_page(const Json& seen) {
  const Texts labels = seen["labels"];
  for (const char* label : {"Mul", "ReduceSum", "DataCopy", "ReduceSum :28 waits for ReduceSum",
                            "core 0, standing for 4 cores"}) {
    EXPECT_THAT(labels, Contains(StartsWith(label)));
  }
  EXPECT_GT(seen["arrows"], 0);
  EXPECT_THAT(seen["tips"].get<Texts>(), Contains(HasSubstr("through EnQue at k.asc:21")));
  EXPECT_THAT(seen["advice"].get<Texts>(),
              Contains(AllOf(HasSubstr("next tile"), HasSubstr(kMarkup))));
  EXPECT_THAT(seen["target"].get<std::string>(), HasSubstr("ReduceSum"));
  const Texts waiting = seen["waiting"];
  EXPECT_GT(std::stod(waiting.at(1)), std::stod(waiting.at(0)));
  EXPECT_THAT(waiting.at(4), AllOf(StartsWith("    ReduceSum"), HasSubstr(kMarkup)));
  EXPECT_GT(seen["chosen"], 1);
  EXPECT_THAT(seen["buffers"].get<Texts>(), Contains(StartsWith("output queue, 16 KiB, k.asc:14")));
  EXPECT_EQ(seen["markup"], 0);
}

using Page = Sandbox;

TEST_F(Page, ShowsWhyAKernelIsSlow) {
  if (shell("\"${TILECAST_PYTHON:-python3}\" -c 'import numpy'").status != 0) {
    GTEST_SKIP() << "no Python with NumPy";
  }
  std::string source = read_file(EXAMPLE ".asc");
  write_file("k.asc", source.insert(source.find('\n', source.find("ReduceSum")),
                                    std::string(" // ") + kMarkup));
  const Outcome outcome =
      shell("tilecast profile --problem '" EXAMPLE
            ".py' --case 'f32:128x4096 cores=4' --kernel k.asc --json --html p.html");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_report(Json::parse(outcome.out));

  if (shell("command -v chromium-headless-shell").status != 0) {
    ASSERT_EQ(std::getenv("TILECAST_TESTS_FORBID_SKIPS"), nullptr) << "there is no browser";
    GTEST_SKIP() << "the page needs a browser: scripts/setup.sh browser";
  }
  write_file("p.html", read_file("p.html") + "<script>" + read_file(PROBE) + "</script>");
  // Chromium's sandbox does not start as root. The page is our own, and no host can be reached.
  const Outcome browser = shell(
      "timeout 120 chromium-headless-shell --no-sandbox --disable-gpu "
      "--disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=browser --window-size=1280,900 "
      "--enable-logging=stderr --dump-dom \"file://$PWD/p.html\"");
  ASSERT_NE(browser.out.find("<pre id=\"seen\">"), std::string::npos) << browser.err;
  EXPECT_THAT(browser.err, testing::Not(HasSubstr("CONSOLE")));
  expect_page(seen_in(browser.out));
}

}  // namespace
}  // namespace tilecast::test
