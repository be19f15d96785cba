#include "support/crash_note.h"

#include <unistd.h>

#include <csignal>
#include <utility>

namespace tilecast::test {
namespace {

const CrashNote* innermost_note = nullptr;
struct sigaction earlier_handler;

}  // namespace

CrashNote::CrashNote(std::string text) : text_(std::move(text) + "\n"), outer_(innermost_note) {
  innermost_note = this;
  if (outer_ != nullptr) return;
  struct sigaction handler = {};
  handler.sa_handler = print_all;
  sigaction(SIGSEGV, &handler, &earlier_handler);
}

CrashNote::~CrashNote() {
  innermost_note = outer_;
  if (outer_ == nullptr) sigaction(SIGSEGV, &earlier_handler, nullptr);
}

void CrashNote::print_all(int signal) {
  for (const CrashNote* note = innermost_note; note != nullptr; note = note->outer_) {
    if (write(STDERR_FILENO, note->text_.data(), note->text_.size()) < 0) break;
  }
  // On return the access faults again, this time into a sanitizer's report or a core dump.
  sigaction(signal, &earlier_handler, nullptr);
}

}  // namespace tilecast::test
