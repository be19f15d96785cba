#include "support/sandbox.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace tilecast::test {

namespace fs = std::filesystem;

std::string npy_preamble_and(const std::string& text, int version) {
  const std::string length = bytes<std::uint32_t>({static_cast<std::uint32_t>(text.size())});
  return std::string("\x93NUMPY") + static_cast<char>(version) + '\0' +
         length.substr(0, version == 1 ? 2 : 4) + text;
}

std::string npy_file(const std::string& descr, const std::string& shape, const std::string& data,
                     bool fortran_order, std::size_t offset) {
  std::string text = "{'descr': '" + descr + "', 'fortran_order': ";
  text += fortran_order ? "True" : "False";
  text += ", 'shape': " + shape + ", }";
  text.resize(offset - 11, ' ');
  return npy_preamble_and(text + "\n") + data;
}

void write_file(const std::string& path, const std::string& content) {
  std::ofstream(path, std::ios::binary) << content;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

void Sandbox::SetUp() {
  std::string root = fs::absolute(fs::temp_directory_path() / "tilecast-test-XXXXXX");
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  root_ = root;
  previous_ = fs::current_path();
  fs::create_directory(root_ / "work");
  fs::current_path(root_ / "work");
}

void Sandbox::TearDown() {
  fs::current_path(previous_);
  fs::remove_all(root_);
}

Outcome Sandbox::shell(const std::string& command) {
  const std::string line =
      "PATH='" TILECAST_BIN_DIR "':\"$PATH\"; (" + command + ") </dev/null >../out 2>../err";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file("../out"), read_file("../err")};
}

std::set<std::string> Sandbox::files() {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(".")) names.insert(entry.path().filename());
  return names;
}

}  // namespace tilecast::test
