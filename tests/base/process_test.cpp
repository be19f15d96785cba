#include "base/process.h"

#include <gmock/gmock.h>
#include <poll.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "base/files.h"
#include "base/shell.h"
#include "base/temporary_folder.h"

namespace tilecast {
namespace {

using namespace std::chrono_literals;
using Output = ProcessOptions::Output;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> script(const std::string& text) { return {"sh", "-c", text}; }

std::string output_of(const std::string& text, const ProcessOptions& options) {
  Process process(script(text), options);
  EXPECT_TRUE(process.wait().is_success());
  return process.take_output();
}

TEST(Processes, SayHowTheyEnded) {
  EXPECT_EQ(Process(script("exit 3")).wait().message, "exited with status 3");
  const Ending killed = Process(script("kill -KILL $$")).wait();
  EXPECT_EQ(killed.kind, Ending::Kind::signal);
  EXPECT_EQ(killed.number, SIGKILL);
  EXPECT_THAT([] { Process({"/no/such/program"}).wait(); },
              ThrowsMessage<std::system_error>(HasSubstr("cannot run '/no/such/program'")));
}

TEST(Processes, CaptureOneStreamOrBoth) {
  EXPECT_EQ(output_of("echo a; echo b >&2", {.output = Output::captured}), "a\nb\n");
  EXPECT_EQ(output_of("echo a; echo b >&2", {.output = Output::captured_quietly}), "a\n");
}

TEST(Processes, GetDescriptorsAndVariables) {
  const Descriptor first = memory_file();
  const Descriptor second = memory_file();
  setenv("TILECAST_TEST_A", "old", 1);
  setenv("TILECAST_TEST_AB", "kept", 1);
  Process process(
      script("echo $TILECAST_TEST_A >&3; echo $TILECAST_TEST_AB >&4"),
      {.descriptors = {second.get(), first.get()}, .variables = {"TILECAST_TEST_A=new"}});
  process.wait();
  EXPECT_EQ(content_of(second.get()), "new\n");
  EXPECT_EQ(content_of(first.get()), "kept\n");
}

TEST(Processes, RunSideBySideWithLimitsOfTheirOwn) {
  const auto start = Process::Clock::now();
  Process slow(script("sleep 600"), {.is_isolated = true});
  Process loud({"yes"}, {.output = Output::captured, .is_isolated = true});
  EXPECT_EQ(loud.wait({.memory_bytes = 8 << 20}).message, "used more than 8 MiB of memory");
  EXPECT_EQ(loud.take_output(4), "y\ny\n");
  EXPECT_FALSE(slow.check({.time = 10min}, start));
  EXPECT_EQ(slow.wait({.time = 20ms}, start).message, "did not finish in 0.02 s");
}

TEST(Processes, AnIsolatedOneTakesItsChildrenWithIt) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reader(ends[0]);
  Process(script("sleep 600 &"), {.is_isolated = true, .descriptors = {ends[1]}}).wait();
  close(ends[1]);
  char byte = 0;
  EXPECT_EQ(read(reader.get(), &byte, 1), 0);  // It returns only when every writer is gone.
}

TEST(Processes, NoSignalLeavesAChildOrAFolder) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    const Descriptor traces = memory_file();
    const auto be_interrupted = [&] {
      std::signal(number, SIG_DFL);
      TemporaryFolder folder;
      write_file(folder.file("a"), "text");
      Process(script("echo $$ " + shell_word(folder.path()) + " >&3; kill -" +
                     std::to_string(number) + " $PPID; exec sleep 600"),
              {.is_isolated = number == SIGHUP, .descriptors = {traces.get()}})
          .wait();
    };
    EXPECT_EXIT(be_interrupted(), testing::KilledBySignal(number), "");
    const std::string line = content_of(traces.get());
    EXPECT_NE(kill(std::stoi(line), 0), 0);
    const std::size_t path = line.find('/');
    EXPECT_FALSE(std::filesystem::exists(line.substr(path, line.size() - path - 1)));
  }
}

TEST(ProcessFamily, EndsWithTheChild) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reader(ends[0]);
  char byte = 0;
  {
    const Descriptor writer(ends[1]);
    const Process shell(script("sleep 600 & echo >&3; wait"), {.descriptors = {writer.get()}});
    ASSERT_EQ(read(reader.get(), &byte, 1), 1);
  }
  // The pipe closes when the grandchild is gone.
  pollfd closed = {reader.get(), POLLIN, 0};
  EXPECT_EQ(poll(&closed, 1, 60000), 1);
}

TEST(ShellWords, ReachTheShellUnchanged) {
  EXPECT_EQ(shell_word("a/b-c_1.asc"), "a/b-c_1.asc");
  for (const std::string text : {"", "a b", "it's", "$HOME `id` \\ \"*\"", "a\nb", "算子\xff"}) {
    EXPECT_EQ(output_of("set -- " + shell_word(text) + "; printf %s \"$#$1\"",
                        {.output = Output::captured}),
              "1" + text);
  }
}

}  // namespace
}  // namespace tilecast
