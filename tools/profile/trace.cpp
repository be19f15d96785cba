#include "tools/profile/trace.h"

#include <fmt/core.h>

#include <cmath>

#include "base/source_text.h"
#include "sim/device/machine/events.h"
#include "tools/profile/summary.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

std::int64_t nanoseconds(double microseconds) { return std::llround(microseconds * 1000); }

/// Printable text has nothing else that JSON must escape.
std::string json_string(const std::string& text) {
  std::string result = "\"";
  for (const char c : printable(text))
    result.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return result + '"';
}

std::size_t thread_of(std::size_t core, std::size_t row) {
  constexpr std::size_t kBeyondProcesses = 10000;
  return kBeyondProcesses + core * kPipeOrder.size() + row;
}

}  // namespace

void Trace::add(const sim::Profile& launch) {
  slice(json_string(launch.kernel), 0, 0, 0, launch.microseconds,
        fmt::format(R"("blocks":{},"bottleneck":"{}","pipes_shown":{})", launch.blocks,
                    name_of(launch.bound), launch.has_timeline));
  if (launch.has_timeline) add_pipes(launch);
  start_ns_ += nanoseconds(launch.microseconds);
}

std::string Trace::finish() const {
  return fmt::format(R"({{"displayTimeUnit":"ns","otherData":{{"note":{}}},"traceEvents":[{}]}})",
                     json_string(kCaveat), events_) +
         "\n";
}

void Trace::add_pipes(const sim::Profile& launch) {
  std::vector<std::pair<std::string, std::string>> lines;
  lines.reserve(launch.lines.size());
  for (const sim::LineCost& cost : launch.lines) {
    lines.emplace_back(json_string(cost.name),
                       json_string(fmt::format("{}:{}", cost.place.file, cost.place.line)));
  }
  for (std::size_t core = 0; core < launch.cores.size(); ++core) {
    if (core == named_cores_) name_core(named_cores_++);
    for (std::size_t row = 0; row < kPipeOrder.size(); ++row) {
      for (const sim::Span& span : launch.cores[core].pipes[index_of(kPipeOrder[row])].spans) {
        const auto& [call, place] = lines.at(span.line);
        slice(call, core + 1, thread_of(core, row), span.begin_us, span.end_us,
              fmt::format(R"("line":{},"calls":{},"busy_us":{:.3f})", place, span.calls,
                          span.busy_us));
      }
    }
  }
}

void Trace::name_core(std::size_t core) {
  name("process", core + 1, 0, fmt::format("Core {:02}", core));
  for (std::size_t row = 0; row < kPipeOrder.size(); ++row) {
    name("thread", core + 1, thread_of(core, row), name_of(kPipeOrder[row]));
  }
}

void Trace::name(std::string_view kind, std::size_t process, std::size_t thread,
                 std::string_view text) {
  event(fmt::format(R"("ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}})", kind,
                    process, thread, text));
}

/// Both ends are rounded before the length is taken, so that neighbours cannot overlap.
void Trace::slice(std::string_view quoted_name, std::size_t process, std::size_t thread,
                  double begin_us, double end_us, std::string_view arguments) {
  const std::int64_t begin = start_ns_ + nanoseconds(begin_us);
  const std::int64_t length = start_ns_ + nanoseconds(end_us) - begin;
  event(fmt::format(
      R"("ph":"X","name":{},"pid":{},"tid":{},"ts":{}.{:03},"dur":{}.{:03},"args":{{{}}})",
      quoted_name, process, thread, begin / 1000, begin % 1000, length / 1000, length % 1000,
      arguments));
}

void Trace::event(const std::string& fields) {
  events_.append(events_.empty() ? "\n{" : ",\n{").append(fields).append("}");
}

}  // namespace tilecast::profile
