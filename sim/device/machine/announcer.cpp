#include "sim/device/machine/announcer.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "base/files.h"

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kMostHeldBytes = 8 << 20;

constexpr int kFailed = 1;
constexpr int kCannotJudge = 2;

std::atomic<bool> has_failed = false;
std::atomic<bool> has_given_up = false;

/// Many programs ignore what the synchronise call returns. A failure outranks "cannot judge".
void fail_at_exit(int status) {
  static std::atomic<bool> is_registered = false;
  (status == kFailed ? has_failed : has_given_up) = true;
  if (is_registered.exchange(true)) return;
  on_exit(
      [](int own_status, void* /*unused*/) {
        if (own_status != 0 || !(has_failed || has_given_up)) return;
        std::fflush(nullptr);
        std::_Exit(has_failed ? kFailed : kCannotJudge);
      },
      nullptr);
}

bool calls_for_failure(const Findings& findings, const Settings& settings) {
  return settings.is_strict ? !findings.list().empty() : findings.has_error();
}

}  // namespace

Announcer& Announcer::get() {
  static Announcer& announcer = *new Announcer;  // Also needed during exit.
  return announcer;
}

void Announcer::begin_launch(const Settings& settings) {
  const std::lock_guard lock(mutex_);
  is_running_ = true;
  start_ = std::chrono::steady_clock::now();
  settings_ = settings;
  shown_bytes_ = 0;
}

void Announcer::hold(const Finding& finding) {
  const std::lock_guard lock(mutex_);
  const auto same = std::find_if(findings_.begin(), findings_.end(),
                                 [&](const Finding& held) { return held.repeats(finding); });
  if (same == findings_.end()) {
    findings_.push_back(finding);
  } else if (finding.block < same->block) {
    *same = finding;
  }
}

void Announcer::hold(std::int64_t block, std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (!settings_.announces && shown_bytes_ >= settings_.quiet_text_bytes) return;
  Text& own = texts_[block];
  const std::uint64_t repeated = own.shown - std::min(own.shown, own.printed);
  own.printed += text.size();
  if (repeated >= text.size()) return;
  own.held += text.substr(repeated);
  held_bytes_ += text.size() - repeated;
  if (held_bytes_ > kMostHeldBytes) show_text();
}

void Announcer::begin_again() {
  const std::lock_guard lock(mutex_);
  findings_.clear();
  for (auto& [block, text] : texts_) text = {{}, 0, text.shown};
  held_bytes_ = 0;
}

void Announcer::end_launch(const Findings& findings) {
  const std::lock_guard lock(mutex_);
  show_text();
  if (settings_.announces) show(findings, settings_);
  is_running_ = false;
  findings_.clear();
  texts_.clear();
}

void Announcer::announce(const Findings& findings, const Settings& settings) {
  if (!settings.announces || findings.list().empty()) return;
  const std::lock_guard lock(mutex_);
  show(findings, settings);
  if (calls_for_failure(findings, settings)) fail_at_exit(kFailed);
}

void Announcer::withdraw_failure() { has_failed = false; }

void Announcer::give_up(const std::string& reason, const Settings& settings) {
  const std::lock_guard lock(mutex_);
  if (settings.announces && reason != trouble_) {
    std::fprintf(stderr, "tilecast: cannot judge: %s\n", reason.c_str());
    fail_at_exit(kCannotJudge);
  }
  trouble_ = reason;
}

std::string Announcer::take_trouble() {
  const std::lock_guard lock(mutex_);
  return std::exchange(trouble_, {});
}

bool Announcer::release(std::chrono::milliseconds age) {
  // The caller may be ending the process from a signal handler, on the thread that has the lock.
  const std::unique_lock lock(mutex_, std::chrono::system_clock::now() + std::chrono::seconds(2));
  if (!lock || !is_running_ || std::chrono::steady_clock::now() - start_ < age) return false;
  show_text();
  if (!settings_.announces) return false;
  std::stable_sort(findings_.begin(), findings_.end(),
                   [](const Finding& a, const Finding& b) { return a.block < b.block; });
  Findings held;
  for (const Finding& finding : findings_) held.keep(finding);
  held.drop_outdone_warnings();
  show(held, settings_);
  return calls_for_failure(held, settings_);
}

void Announcer::show_text() {
  if (std::exchange(held_bytes_, 0) == 0) return;
  for (auto& [block, text] : texts_) {
    const std::string held = std::exchange(text.held, {});
    text.shown += held.size();
    const std::uint64_t room =
        settings_.announces ? held.size() : settings_.quiet_text_bytes - shown_bytes_;
    const std::uint64_t bytes = std::min<std::uint64_t>(held.size(), room);
    std::fwrite(held.data(), 1, bytes, stdout);
    shown_bytes_ += bytes;
  }
  std::fflush(stdout);
}

void Announcer::show(const Findings& findings, const Settings& settings) {
  for (const Finding& finding : findings.list()) {
    if (shown_.keep(finding) == nullptr) continue;
    std::fflush(stdout);
    std::fputs(to_text(finding).c_str(), stderr);
    if (settings.findings_file.empty()) continue;
    try {
      tilecast::append_to_file(settings.findings_file, to_json(finding) + "\n");
    } catch (const std::system_error& failure) {
      std::fprintf(stderr, "tilecast: %s\n", failure.what());
    }
  }
}

}  // namespace tilecast_sim
