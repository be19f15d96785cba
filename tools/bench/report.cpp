#include "tools/bench/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"

namespace tilecast::bench {
namespace {

double mean_share(const std::vector<Timing>& timings) {
  double logs = 0;
  for (const Timing& timing : timings) logs += std::log(timing.share());
  return std::exp(logs / static_cast<double>(timings.size()));
}

const Timing& worst(const std::vector<Timing>& timings) {
  return *std::min_element(timings.begin(), timings.end(),
                           [](const Timing& a, const Timing& b) { return a.share() < b.share(); });
}

double ns_per_element(const Timing& timing) {
  return timing.seconds * 1e9 / static_cast<double>(timing.elements);
}

double scaling_ratio(const std::vector<Timing>& timings) {
  return ns_per_element(timings.back()) / ns_per_element(timings.front());
}

double gb_per_second(std::int64_t bytes, double seconds) {
  return static_cast<double>(bytes) / seconds / 1e9;
}

std::string duration(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.0f} ns", seconds * 1e9);
  if (seconds < 1e-3) return fmt::format("{:.2f} us", seconds * 1e6);
  return fmt::format("{:.2f} ms", seconds * 1e3);
}

Json to_json(const std::vector<Timing>& timings) {
  Json rows = Json::array();
  for (const Timing& timing : timings) {
    Json row = {{"name", timing.name},
                {"elements", timing.elements},
                {"bytes", timing.bytes},
                {"seconds", timing.seconds}};
    if (timing.limit_seconds > 0) {
      row["limit_seconds"] = timing.limit_seconds;
      row["share"] = timing.share();
    }
    rows.push_back(row);
  }
  return rows;
}

}  // namespace

std::string to_json(const Report& report) {
  const bool any_large = !report.large.empty();
  const Json document = {
      {"cpu", report.cpu},
      {"instruction_set", report.instruction_set},
      {"threads", report.threads},
      {"large", to_json(report.large)},
      {"small", to_json(report.small)},
      {"scaling", to_json(report.scaling)},
      {"geomean_share", any_large ? Json(mean_share(report.large)) : Json()},
      {"worst_share", any_large ? Json(worst(report.large).share()) : Json()},
      {"scaling_ratio", report.scaling.size() > 1 ? Json(scaling_ratio(report.scaling)) : Json()},
      {"extra_memory_bytes", report.extra_memory_bytes ? Json(*report.extra_memory_bytes) : Json()},
  };
  return json_text(document, 2) + "\n";
}

std::string text_header(const Report& report) {
  return fmt::format("{}, {}, {} thread{}\n", report.cpu, report.instruction_set, report.threads,
                     report.threads == 1 ? "" : "s");
}

std::string large_heading(std::size_t name_width) {
  return fmt::format(
      "The limit is the best plain loop that reads and writes the same bytes.\n\n"
      "{:<{}} {:>11} {:>7} {:>7} {:>6}\n",
      "large case", name_width, "time", "GB/s", "limit", "share");
}

std::string large_row(const Timing& timing, std::size_t name_width) {
  return fmt::format("{:<{}} {:>11} {:>7.1f} {:>7.1f} {:>5.0f}%\n", timing.name, name_width,
                     duration(timing.seconds), gb_per_second(timing.bytes, timing.seconds),
                     gb_per_second(timing.bytes, timing.limit_seconds), 100 * timing.share());
}

std::string text_footer(const Report& report, std::size_t name_width) {
  std::string text;
  if (report.large.size() > 1) {
    const Timing& slowest = worst(report.large);
    text += fmt::format("geometric mean {:.0f}% of the limit, worst {:.0f}% ({})\n",
                        100 * mean_share(report.large), 100 * slowest.share(), slowest.name);
  }
  if (!report.small.empty()) {
    text += fmt::format("\n{:<{}} {:>11}\n", "small case", name_width, "per call");
  }
  for (const Timing& timing : report.small) {
    text += fmt::format("{:<{}} {:>11}\n", timing.name, name_width, duration(timing.seconds));
  }
  text += "\n";
  for (const Timing& timing : report.scaling) {
    text += fmt::format("{:<{}} {:>8.3f} ns per element\n", timing.name, name_width,
                        ns_per_element(timing));
  }
  if (report.scaling.size() > 1) {
    text += fmt::format("{:<{}} {:>8.2f}\n\n", "ratio", name_width, scaling_ratio(report.scaling));
  }
  if (report.extra_memory_bytes) {
    text +=
        fmt::format("peak memory beyond the tensors: {} KiB\n", *report.extra_memory_bytes / 1024);
  }
  return text;
}

}  // namespace tilecast::bench
