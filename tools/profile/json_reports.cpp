// The reports that are made of JSON. They share a file because the library is slow to compile.
#include <fmt/core.h>

#include <cmath>

#include "base/json.h"
#include "base/source_text.h"
#include "page.h"
#include "sim/device/machine/events.h"
#include "tools/profile/reports.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

Json to_json(const sim::LineCost& cost) {
  return {{"file", printable(cost.place.file)},
          {"line", cost.place.line},
          {"call", cost.name},
          {"pipe", name_of(cost.pipe)},
          {"calls", cost.calls},
          {"modelled_us", cost.microseconds}};
}

Json to_json(const KernelTotal& total) {
  const sim::Profile& slowest = *total.slowest;
  return {{"name", slowest.kernel},           {"file", printable(slowest.place.file)},
          {"line", slowest.place.line},       {"launches", total.launches},
          {"blocks", slowest.blocks},         {"modelled_us", total.microseconds},
          {"roofline_us", total.roofline_us}, {"bottleneck", name_of(slowest.bound)}};
}

Json to_json(const Recording& recording, const Summary& summary) {
  Json json = {{"subject", printable(recording.subject)},
               {"chip", recording.chip},
               {"cores", recording.cores},
               {"error", recording.failure.empty() ? Json() : Json(printable(recording.failure))},
               {"launches", recording.launches.size()},
               {"modelled_us", summary.microseconds},
               {"roofline_us", summary.roofline_us},
               {"roofline_share", summary.share(summary.roofline_us)},
               {"bottleneck", recording.launches.empty() ? Json() : Json(name_of(summary.bound))}};
  Json& busy = json["busy_us"];
  for (const sim::Pipe pipe : kPipeOrder) {
    busy[std::string(name_of(pipe))] = summary.busy_us[index_of(pipe)];
  }
  busy["HBM"] = summary.hbm_busy_us;
  busy["L2"] = summary.l2_busy_us;
  busy["launch"] = summary.launch_us;
  for (const Counter& counter : kCounters) json[counter.key] = summary.counts.*counter.member;
  for (const char* list : {"kernels", "lines", "findings"}) json[list] = Json::array();
  for (const KernelTotal& total : summary.kernels) json["kernels"].push_back(to_json(total));
  for (const Line& line : summary.lines) {
    json["lines"].emplace_back(to_json(line.cost))["text"] = line.text;
  }
  for (const std::string& text : recording.findings) {
    const Json finding = Json::parse(text, nullptr, false);
    if (finding.is_object()) json["findings"].push_back(finding);
  }
  json["note"] = kCaveat;
  return json;
}

std::int64_t nanoseconds(double microseconds) { return std::llround(microseconds * 1000); }

/// Five numbers for each span: the gap before it, its length, its idle time, its calls, its line.
Json packed(const sim::Track& track) {
  std::vector<std::int64_t> numbers;
  std::int64_t now = 0;
  for (const sim::Span& span : track.spans) {
    const std::int64_t begin = nanoseconds(span.begin_us);
    const std::int64_t end = nanoseconds(span.end_us);
    numbers.insert(numbers.end(), {begin - now, end - begin,
                                   nanoseconds(span.end_us - span.begin_us - span.busy_us),
                                   static_cast<std::int64_t>(span.calls), span.line});
    now = end;
  }
  return numbers;
}

Json timeline_of(const sim::Profile& launch) {
  Json json = {{"kernel", launch.kernel},
               {"modelled_us", launch.microseconds},
               {"launch_us", launch.launch_us},
               {"lines", Json::array()},
               {"cores", Json::array()}};
  for (const sim::LineCost& cost : launch.lines) json["lines"].push_back(to_json(cost));
  for (const sim::CoreTimeline& core : launch.cores) {
    Json& tracks = json["cores"].emplace_back(Json::array());
    for (const sim::Pipe pipe : kPipeOrder) tracks.push_back(packed(core.pipes[index_of(pipe)]));
  }
  return json;
}

std::size_t spans_in(const sim::Profile& launch) {
  std::size_t spans = 0;
  for (const sim::CoreTimeline& core : launch.cores) {
    for (const sim::Track& track : core.pipes) spans += track.spans.size();
  }
  return spans;
}

/// Process 0 holds the launches. Each core is a process after it, and its pipes are threads.
class Trace {
 public:
  Trace() { name("process", 0, 0, "Launches (modelled)"); }

  void add(const sim::Profile& launch) {
    constexpr std::size_t kMostSpansInAll = 20 * sim::kMostSpans;
    spans_ += spans_in(launch);
    const bool has_pipes = spans_ <= kMostSpansInAll;
    slice(json_text(launch.kernel), 0, 0, 0, launch.microseconds,
          fmt::format(R"("blocks":{},"bottleneck":"{}","pipes_shown":{})", launch.blocks,
                      name_of(launch.bound), has_pipes));
    if (has_pipes) add_pipes(launch);
    start_ns_ += nanoseconds(launch.microseconds);
  }

  std::string finish() const {
    return fmt::format(
               R"({{"displayTimeUnit":"ns","otherData":{{"note":"{}"}},"traceEvents":[{}]}})",
               kCaveat, events_) +
           "\n";
  }

 private:
  void add_pipes(const sim::Profile& launch) {
    std::vector<std::pair<std::string, std::string>> lines;
    lines.reserve(launch.lines.size());
    for (const sim::LineCost& cost : launch.lines) {
      lines.emplace_back(
          json_text(cost.name),
          json_text(printable(fmt::format("{}:{}", cost.place.file, cost.place.line))));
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

  static std::size_t thread_of(std::size_t core, std::size_t row) {
    constexpr std::size_t kBeyondProcesses = 10000;
    return kBeyondProcesses + core * kPipeOrder.size() + row;
  }

  void name_core(std::size_t core) {
    name("process", core + 1, 0, fmt::format("Core {:02}", core));
    for (std::size_t row = 0; row < kPipeOrder.size(); ++row) {
      name("thread", core + 1, thread_of(core, row), name_of(kPipeOrder[row]));
    }
  }

  void name(std::string_view kind, std::size_t process, std::size_t thread, std::string_view text) {
    event(fmt::format(R"("ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}})", kind,
                      process, thread, text));
  }

  /// Both ends are rounded before the length is taken, so that neighbours cannot overlap.
  void slice(std::string_view quoted_name, std::size_t process, std::size_t thread, double begin_us,
             double end_us, std::string_view arguments) {
    const std::int64_t begin = start_ns_ + nanoseconds(begin_us);
    const std::int64_t length = start_ns_ + nanoseconds(end_us) - begin;
    event(fmt::format(
        R"("ph":"X","name":{},"pid":{},"tid":{},"ts":{}.{:03},"dur":{}.{:03},"args":{{{}}})",
        quoted_name, process, thread, begin / 1000, begin % 1000, length / 1000, length % 1000,
        arguments));
  }

  void event(const std::string& fields) {
    events_.append(events_.empty() ? "\n{" : ",\n{").append(fields).append("}");
  }

  std::string events_;
  std::int64_t start_ns_ = 0;
  std::size_t spans_ = 0;
  std::size_t named_cores_ = 0;
};

}  // namespace

std::string json_report(const Recording& recording, const Summary& summary) {
  return json_text(to_json(recording, summary), 2) + "\n";
}

std::string html_report(const Recording& recording, const Summary& summary) {
  Json json = to_json(recording, summary);
  json["meaning"] = meaning_of(summary.bound);
  json["timelines"] = Json::array();
  std::size_t spans = 0;
  for (const KernelTotal& total : summary.kernels) {
    if (spans > sim::kMostSpans) break;
    spans += spans_in(*total.slowest);
    json["timelines"].push_back(timeline_of(*total.slowest));
  }
  // Only a `<` can end the script element early, and JSON has one only within a string.
  std::string data;
  for (const char c : json_text(json)) data += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  constexpr std::string_view kMarker = "PROFILE_DATA";
  std::string page(kPage);
  return page.replace(page.find(kMarker), kMarker.size(), data);
}

std::string trace_report(const Recording& recording) {
  Trace trace;
  for (const sim::Profile& launch : recording.launches) trace.add(launch);
  return trace.finish();
}

}  // namespace tilecast::profile
