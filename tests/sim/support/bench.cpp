#include "sim/support/bench.h"

namespace tilecast_sim {

void PrintTo(const Finding& finding, std::ostream* out) { *out << "\n" << to_text(finding); }

namespace test {
namespace {

testing::Matcher<const Finding&> is(Severity severity, Check check, int line) {
  using testing::Field;
  return AllOf(
      Field("severity", &Finding::severity, severity),
      testing::ResultOf([](const Finding& finding) { return std::string(name_of(finding.check)); },
                        testing::Eq(name_of(check))),
      Field(&Finding::source, Field("line", &SourceLine::line, line)));
}

}  // namespace

GmBytes::GmBytes(std::size_t bytes)
    : allocation_(Device::get().allocate(bytes, round_up(bytes, kBlockBytes) + kBlockBytes,
                                         Allocation::Kind::device, Site::here())) {}

GmBytes::~GmBytes() { Device::get().free(*allocation_); }

void GmBytes::fill_from(const void* values) {
  Device::get().note_copy(data(), values, bytes(), Site::here());
  std::memcpy(data(), values, bytes());
}

std::vector<Finding> run(const Rig& rig, const std::function<void()>& kernel) {
  Settings settings;
  settings.cores = rig.cores;
  settings.threads = rig.threads;
  settings.announces = false;
  Device::get().configure(settings);
  const auto body = [&] {
    if (rig.inits_state) AscendC::InitSocState();
    kernel();
  };
  return Device::get()
      .run({"test", Site::here(), rig.blocks, body, rig.auto_sync, rig.architecture})
      .findings.list();
}

testing::Matcher<const Finding&> is_error(Check check, int line) {
  return is(Severity::error, check, line);
}
testing::Matcher<const Finding&> is_warning(Check check, int line) {
  return is(Severity::warning, check, line);
}

}  // namespace test
}  // namespace tilecast_sim
