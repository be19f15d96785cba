// The reports that are made of JSON. They share a file because the library is slow to compile.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include "base/json.h"
#include "base/source_text.h"
#include "page.h"
#include "sim/device/machine/events.h"
#include "tilecast/error.h"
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
  const sim::Profile& launch = total.shown;
  return {{"name", launch.kernel},
          {"file", printable(launch.place.file)},
          {"line", launch.place.line},
          {"launches", total.launches},
          {"blocks", total.blocks},
          {"modelled_us", total.microseconds},
          {"roofline_us", total.roofline_us},
          {"bottleneck", name_of(total.bound)}};
}

Json to_json(const Line& line) {
  Json json = to_json(line.cost);
  json["stall_us"] = line.stall_us;
  json["causes_stall_us"] = line.causes_stall_us;
  json["text"] = line.text;
  return json;
}

Json to_json(const Stall& stall, const std::vector<Line>& lines) {
  const auto call_at = [&](std::uint32_t index) -> Json {
    const sim::LineCost& cost = lines[index].cost;
    return {{"file", printable(cost.place.file)}, {"line", cost.place.line}, {"call", cost.name}};
  };
  Json json = call_at(stall.line);
  json["pipe"] = name_of(stall.pipe);
  json["stall_us"] = stall.microseconds;
  json["waits_for"] = call_at(stall.cause);
  return json;
}

Json to_json(const Advice& advice) {
  return {
      {"file", printable(advice.place.file)}, {"line", advice.place.line},   {"kind", advice.kind},
      {"message", printable(advice.message)}, {"saves_us", advice.saves_us}, {"text", advice.text}};
}

Json to_json(const Comparison& comparison) {
  Json json = {{"subject", comparison.subject},
               {"chip", comparison.chip},
               {"modelled_us", comparison.total.before_us},
               {"change_us", comparison.total.after_us - comparison.total.before_us},
               {"changes", Json::array()}};
  for (const auto* changes : {&comparison.busy, &comparison.lines}) {
    for (const auto& [name, before_us, after_us] : *changes) {
      json["changes"].push_back({{"name", name}, {"before_us", before_us}, {"after_us", after_us}});
    }
  }
  return json;
}

Json to_json(const Recording& recording) {
  const Summary& summary = recording.summary;
  Json json = {{"subject", printable(recording.subject)},
               {"chip", recording.chip},
               {"cores", recording.cores},
               {"error", recording.failure.empty() ? Json() : Json(printable(recording.failure))},
               {"launches", summary.launches},
               {"modelled_us", summary.microseconds},
               {"model_error",
                {{"median", summary.median_error}, {"ninth_decile", summary.ninth_decile_error}}},
               {"roofline_us", summary.roofline_us},
               {"roofline_share", summary.share(summary.roofline_us)},
               {"bottleneck", summary.launches == 0 ? Json() : Json(name_of(summary.bound))}};
  if (!recording.form.empty()) {
    json["form"] = recording.form;
    json["form_detail"] = printable(recording.form_detail);
  }
  for (const auto& [name, time] : busy_times(summary)) json["busy_us"][name] = time;
  for (const Counter& counter : kCounters) json[counter.key] = summary.counts.*counter.member;
  if (recording.comparison) json["baseline"] = to_json(*recording.comparison);
  json["advice_note"] = summary.is_too_long_for_advice ? Json(kTooLong) : Json();
  for (const char* list : {"advice", "kernels", "lines", "stalls", "findings"})
    json[list] = Json::array();
  for (const Advice& advice : summary.advice) json["advice"].push_back(to_json(advice));
  for (const KernelTotal& total : summary.kernels) json["kernels"].push_back(to_json(total));
  for (const Line& line : summary.lines) json["lines"].push_back(to_json(line));
  for (const Stall& stall : summary.stalls) json["stalls"].push_back(to_json(stall, summary.lines));
  for (const std::string& text : recording.findings) {
    const Json finding = Json::parse(text, nullptr, false);
    if (finding.is_object()) json["findings"].push_back(finding);
  }
  json["note"] = kCaveat;
  return json;
}

/// The page counts in tenths of a nanosecond, since a cycle is less than one.
std::int64_t ticks(double microseconds) { return std::llround(microseconds * 10000); }

/// Five numbers for each span: the gap before it, its length, its idle time, its calls, its line.
Json packed(const sim::Track& track) {
  std::vector<std::int64_t> numbers;
  std::int64_t now = 0;
  for (const sim::Span& span : track.spans) {
    const std::int64_t begin = ticks(span.begin_us);
    const std::int64_t end = ticks(span.end_us);
    numbers.insert(numbers.end(),
                   {begin - now, end - begin, ticks(span.end_us - span.begin_us - span.busy_us),
                    static_cast<std::int64_t>(span.calls), span.line});
    now = end;
  }
  return numbers;
}

/// Seven numbers for each: its start, its length, its row, the flag's row, and its three lines.
Json packed(const std::vector<sim::FlagWait>& waits) {
  const auto row = [](sim::Pipe pipe) {
    return std::ranges::find(kPipeOrder, pipe) - kPipeOrder.begin();
  };
  std::vector<std::int64_t> numbers;
  for (const sim::FlagWait& wait : waits) {
    const std::int64_t begin = ticks(wait.begin_us);
    numbers.insert(numbers.end(), {begin, ticks(wait.end_us) - begin, row(wait.pipe),
                                   row(wait.from), wait.line, wait.set_line, wait.cause});
  }
  return numbers;
}

/// Cores that are alike share the tracks of the first.
Json groups_of(const std::vector<sim::CoreTimeline>& cores) {
  std::map<std::uint32_t, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < cores.size(); ++i) members[cores[i].like].push_back(i);
  Json groups = Json::array();
  for (const auto& [first, all] : members) {
    Json tracks = Json::array();
    for (const sim::Pipe pipe : kPipeOrder)
      tracks.push_back(packed(cores[first].pipes[index_of(pipe)]));
    groups.push_back(
        {{"cores", all}, {"tracks", std::move(tracks)}, {"waits", packed(cores[first].waits)}});
  }
  return groups;
}

Json timeline_of(const KernelTotal& total) {
  const sim::Profile& launch = total.shown;
  Json json = {{"kernel", launch.kernel},
               {"launches", total.launches},
               {"modelled_us", launch.microseconds},
               {"launch_us", launch.launch_us},
               {"ub_bytes", launch.ub_bytes},
               {"ub", Json::array()},
               {"lines", Json::array()},
               {"groups", groups_of(launch.cores)}};
  for (const sim::LineCost& cost : launch.lines) json["lines"].push_back(to_json(cost));
  for (const sim::UbRegion& region : launch.ub) {
    json["ub"].push_back({{"file", printable(region.place.file)},
                          {"line", region.place.line},
                          {"role", region.role},
                          {"begin", region.begin},
                          {"bytes", region.bytes},
                          {"used_begin", region.used_begin},
                          {"used_bytes", region.used_bytes}});
  }
  return json;
}

/// The lines near those that the profile names, each as its number and its text.
Json sources_of(const Summary& summary) {
  constexpr int kContext = 6;
  std::map<std::string, std::set<int>> numbers;
  const auto add = [&](const sim::Place& place) {
    for (int i = -kContext; i <= kContext; ++i) numbers[place.file].insert(place.line + i);
  };
  for (const Line& line : summary.lines) add(line.cost.place);
  for (const Advice& advice : summary.advice) add(advice.place);
  for (const KernelTotal& total : summary.kernels) {
    for (const sim::UbRegion& region : total.shown.ub) add(region.place);
  }
  SourceText source;
  Json files = Json::array();
  for (const auto& [file, wanted] : numbers) {
    Json lines = Json::array();
    for (const int number : wanted) {
      if (const auto text = source.indented_line(file, number)) lines.push_back({number, *text});
    }
    files.push_back({{"file", printable(file)}, {"lines", lines}});
  }
  return files;
}

std::size_t spans_in(const Json& timeline) {
  std::size_t numbers = 0;
  for (const Json& group : timeline["groups"]) {
    for (const Json& track : group["tracks"]) numbers += track.size();
  }
  return numbers / 5;
}

Baseline baseline_in(const Json& json) {
  Baseline baseline = {printable(json.at("subject")), printable(json.at("chip")),
                       json.at("modelled_us")};
  for (const auto& [name, time] : json.at("busy_us").items()) baseline.busy_us[name] = time;
  for (const Json& line : json.at("lines")) {
    baseline.line_us[name_of_line(printable(line.at("pipe")), printable(line.at("call")),
                                  printable(line.at("text")))] +=
        line.at("modelled_us").get<double>();
  }
  return baseline;
}

}  // namespace

std::string json_report(const Recording& recording) {
  return json_text(to_json(recording), 2) + "\n";
}

std::string html_report(const Recording& recording) {
  const Summary& summary = recording.summary;
  Json json = to_json(recording);
  json["sources"] = sources_of(summary);
  json["meaning"] = meaning_of(summary.bound);
  json["timelines"] = Json::array();
  std::size_t spans = 0;
  for (const KernelTotal& total : summary.kernels) {
    if (spans > sim::kMostSingleCalls) break;
    if (total.shown.has_timeline)
      spans += spans_in(json["timelines"].emplace_back(timeline_of(total)));
  }
  // Only a `<` can end the script element early, and JSON has one only within a string.
  std::string data;
  for (const char c : json_text(json)) data += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  constexpr std::string_view kMarker = "PROFILE_DATA";
  std::string page(kPage);
  return page.replace(page.find(kMarker), kMarker.size(), data);
}

Baseline read_baseline(const std::string& path) {
  constexpr std::uintmax_t kMostBytes = 64 << 20;
  const std::string complaint = "'" + path + "' is not a report of 'tilecast profile --json'";
  std::ifstream file(path, std::ios::binary);
  if (!file) throw ValueError("cannot read '" + path + "'");
  std::string text;
  for (std::array<char, 4096> piece{}; file && text.size() <= kMostBytes;) {
    text.append(piece.data(), file.read(piece.data(), piece.size()).gcount());
  }
  if (text.empty()) throw ValueError(complaint + ": it is empty");
  // The library copies nested values by recursion, and no report is deep.
  const auto is_shallow = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    constexpr int kMostDepth = 16;
    if (depth > kMostDepth) throw ValueError(complaint);
    return true;
  };
  try {
    return baseline_in(Json::parse(text, is_shallow));
  } catch (const Json::exception&) {
    throw ValueError(complaint);
  }
}

}  // namespace tilecast::profile
