#include "base/output_file.h"

#include <algorithm>
#include <csignal>

#include "base/input_file.h"
#include "support/sandbox.h"

namespace tilecast::test {
namespace {

namespace fs = std::filesystem;

class Output : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write_file("y", "old");
  }

  static void save(const std::string& path, const std::string& content) {
    OutputFile output(path, content.size());
    std::copy(content.begin(), content.end(), output.data());
    output.commit();
  }

  static void expect_untouched() {
    EXPECT_EQ(files(), std::set<std::string>{"y"});
    EXPECT_EQ(read_file("y"), "old");
  }
};

using OutputDeathTest = Output;

TEST_F(Output, ChangesNothingWithoutACommit) {
  {
    const OutputFile output("y", 1);
    *output.data() = '!';
    EXPECT_EQ(read_file("y"), "old");
  }
  expect_untouched();
}

TEST_F(Output, KeepsTheOldModeAndGivesNewFilesTheUsualOne) {
  const fs::perms usual = fs::status("y").permissions();
  const fs::perms odd = fs::perms::owner_all | fs::perms::others_read;
  fs::permissions("y", odd);
  save("y", "newer");
  save("z", "");
  EXPECT_EQ(read_file("y"), "newer");
  EXPECT_EQ(fs::status("y").permissions(), odd);
  EXPECT_EQ(fs::status("z").permissions(), usual);
}

TEST_F(Output, WritesThroughLinks) {
  fs::create_directory("sub");
  fs::create_symlink("../y", "sub/link");
  fs::create_symlink("z", "sub/dangling");
  fs::create_symlink("loop", "loop");
  save("sub/link", "one");
  save("sub/dangling", "two");
  EXPECT_TRUE(fs::is_symlink("sub/link"));
  EXPECT_EQ(read_file("y"), "one");
  EXPECT_EQ(read_file("sub/z"), "two");
  EXPECT_THROW(save("loop", "three"), std::runtime_error);
}

TEST_F(Output, RefusesMoreThanTheDiskHolds) {
  EXPECT_THROW(OutputFile("y", std::size_t{1} << 58), std::runtime_error);
  expect_untouched();
}

TEST_F(OutputDeathTest, ASignalRemovesTheTemporaryFile) {
  const auto terminate_while_writing = [] {
    const OutputFile output("y", 1);
    std::raise(SIGTERM);
  };
  EXPECT_EXIT(terminate_while_writing(), testing::KilledBySignal(SIGTERM), "");
  expect_untouched();
}

TEST_F(OutputDeathTest, AnInputThatShrinksIsAnError) {
  const auto read_after_truncation = [] {
    std::signal(SIGBUS, SIG_DFL);  // Takes it back from a sanitizer.
    write_file("../x", "data");
    InputFile input("../x");
    const OutputFile output("y", 1);
    fs::resize_file("../x", 0);
    *output.data() = input.first(1)[0];
  };
  EXPECT_EXIT(read_after_truncation(), testing::ExitedWithCode(2), "a file shrank");
  expect_untouched();
}

}  // namespace
}  // namespace tilecast::test
