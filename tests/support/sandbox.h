// What the command-line tests share. Nothing here uses the reader or the writer under test.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace tilecast::test {

/// The values as a little-endian machine stores them.
template <class T>
std::string bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// The start of a .npy file around exactly this text.
std::string npy_preamble_and(const std::string& text, int version = 1);

/// A whole .npy file, with the data at `offset`.
std::string npy_file(const std::string& descr, const std::string& shape, const std::string& data,
                     bool fortran_order = false, std::size_t offset = 128);

void write_file(const std::string& path, const std::string& content);
std::string read_file(const std::string& path);

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs each test in an empty working directory of its own.
class Sandbox : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Runs a shell command in which `tilecast` is the program just built.
  static Outcome shell(const std::string& command);

  static std::set<std::string> files();

 private:
  std::filesystem::path previous_;
  std::filesystem::path root_;
};

}  // namespace tilecast::test
