#pragma once

#include <string>

namespace tilecast::test {

/// While one lives, a fault (at a guard page, say) prints `text` before the process dies. Notes
/// nest, and are for the main thread.
class CrashNote {
 public:
  explicit CrashNote(std::string text);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();

 private:
  static void print_all(int signal);

  std::string text_;
  const CrashNote* outer_;
};

}  // namespace tilecast::test
