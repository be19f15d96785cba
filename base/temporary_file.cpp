#include "base/temporary_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace tilecast {
namespace {

struct Pending {
  std::string path;  ///< It does not change while the file exists.
  std::atomic<bool> exists = false;

  void remove() {
    if (exists) unlink(path.c_str());
    exists = false;
  }
};

// Signal handlers can reach only globals.
std::array<Pending, TemporaryFile::kMostAtOnce> pending;

std::size_t free_slot() {
  const auto slot = std::ranges::find_if(pending, [](const Pending& file) { return !file.exists; });
  if (slot == pending.end()) throw std::logic_error("too many temporary files at a time");
  return slot - pending.begin();
}

void on_fatal_signal(int number) {
  for (Pending& file : pending) file.remove();
  if (number == SIGBUS) {
    constexpr std::string_view kMessage =
        "tilecast: error: a file shrank or its device failed while it was in use\n";
    static std::atomic<bool> reported = false;
    while (reported.exchange(true)) pause();  // Every thread may fault, but one speaks and exits.
    [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(2);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Returns the signals that now have the handler.
sigset_t install_handlers() {
  sigset_t handled;
  sigemptyset(&handled);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGABRT, SIGBUS, SIGSEGV, SIGPIPE,
                           SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction old = {};
    sigaction(number, nullptr, &old);
    // Leave alone what nohup ignores and what a sanitizer handles.
    if (old.sa_handler != SIG_DFL && old.sa_handler != on_fatal_signal) continue;
    std::signal(number, on_fatal_signal);
    sigaddset(&handled, number);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an ordinary error.
  return handled;
}

Descriptor create_pending(Pending& slot, const std::filesystem::path& directory) {
  slot.path = directory / ".tilecast-XXXXXX";
  // A signal must not come between making the file and recording that it exists.
  const sigset_t handled = install_handlers();
  sigset_t old_mask;
  pthread_sigmask(SIG_BLOCK, &handled, &old_mask);
  Descriptor file(mkostemp(slot.path.data(), O_CLOEXEC));
  const int error = errno;
  slot.exists = file.is_open();
  pthread_sigmask(SIG_SETMASK, &old_mask, nullptr);
  if (!file.is_open()) throw_errno("cannot create a file in its directory", error);
  return file;
}

mode_t default_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

TemporaryFile::TemporaryFile(std::filesystem::path target)
    : target_(std::move(target)),
      slot_(free_slot()),
      file_(create_pending(pending[slot_], target_.parent_path())) {
  copy_permissions();
}

TemporaryFile::~TemporaryFile() {
  if (!has_replaced_) pending[slot_].remove();
}

// Failures are let pass: some file systems have no modes, and only root can give a file away.
void TemporaryFile::copy_permissions() {
  struct stat old = {};
  target_exists_ = stat(target_.c_str(), &old) == 0;
  if (target_exists_ && fchown(fd(), old.st_uid, old.st_gid) != 0) {
    [[maybe_unused]] const int group_only = fchown(fd(), static_cast<uid_t>(-1), old.st_gid);
  }
  fchmod(fd(), target_exists_ ? old.st_mode & 0777 : default_mode());
}

void TemporaryFile::reserve(std::size_t size) const {
  if (size == 0) return;
  // Asking first spares other programs a disk that is filled up only to be emptied again.
  struct statvfs disk = {};
  const bool too_large =
      fstatvfs(fd(), &disk) == 0 && disk.f_blocks > 0 && size > disk.f_bfree * disk.f_frsize;
  const int error = too_large ? ENOSPC : posix_fallocate(fd(), 0, static_cast<off_t>(size));
  if (error != 0) throw_errno("cannot reserve " + std::to_string(size) + " bytes", error);
}

void TemporaryFile::finish() {
  if (!file_.is_open()) return;
  // After a power cut the rename may have reached the disk without the data. That is worth a wait
  // only if there is an old file to lose.
  if (target_exists_ && fsync(fd()) != 0 && errno != EINVAL) throw_errno("cannot write");
  if (close(file_.release()) != 0) throw_errno("cannot write");
}

void TemporaryFile::replace_target() {
  finish();
  if (std::rename(pending[slot_].path.c_str(), target_.c_str()) != 0) throw_errno("cannot replace");
  pending[slot_].exists = false;
  has_replaced_ = true;
}

}  // namespace tilecast
