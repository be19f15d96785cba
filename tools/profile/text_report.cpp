#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/source_text.h"
#include "sim/device/machine/events.h"
#include "tools/profile/reports.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

constexpr std::size_t kMostRows = 8;

std::string short_place(const sim::Place& place) {
  return printable(fmt::format("{}:{}", place.file.substr(place.file.rfind('/') + 1), place.line));
}

const std::string& source_of(const Line& line) {
  return line.text.empty() ? line.cost.name : line.text;
}

/// Each line starts with `indent`.
std::string wrapped(std::string_view words, std::string_view indent) {
  constexpr std::size_t kWidth = 96;
  std::string text;
  while (!words.empty()) {
    const std::size_t room = kWidth - indent.size();
    const std::size_t end =
        words.size() <= room ? words.size() : std::min(words.rfind(' ', room), words.size());
    text += fmt::format("{}{}\n", indent, words.substr(0, end));
    words.remove_prefix(std::min(end + 1, words.size()));
  }
  return text;
}

std::string advice_list(const Summary& summary) {
  std::string text = "\nAdvice";
  if (!summary.advice.empty()) {
    text += " (each saving is modelled for that change alone)\n";
  } else {
    text +=
        summary.is_too_long_for_advice ? "\n" : "\n  None: no change that was tried saves much.\n";
  }
  for (const Advice& advice :
       std::span(summary.advice).first(std::min(summary.advice.size(), kMostRows))) {
    text +=
        fmt::format("  saves {:.2f} us ({:.0f}%)  {}  {}\n", advice.saves_us,
                    100 * summary.share(advice.saves_us), short_place(advice.place), advice.text);
    text += wrapped(printable(advice.message), "      ");
  }
  return summary.is_too_long_for_advice ? text + fmt::format("  {}\n", kTooLong) : text;
}

std::string stall_table(const Summary& summary) {
  constexpr std::size_t kMostStalls = 5;
  constexpr double kLeastShare = 0.01;
  std::string text;
  for (const Stall& stall :
       std::span(summary.stalls).first(std::min(summary.stalls.size(), kMostStalls))) {
    if (summary.share(stall.microseconds) < kLeastShare) break;
    const Line& line = summary.lines[stall.line];
    const sim::LineCost& cause = summary.lines[stall.cause].cost;
    text += fmt::format("  {:>11.2f}{:>6.0f}%  {:<4}  {}  {}\n{:28}waits for {} at {}\n",
                        stall.microseconds, 100 * summary.share(stall.microseconds),
                        name_of(stall.pipe), short_place(line.cost.place), source_of(line), "",
                        cause.name, short_place(cause.place));
  }
  return text.empty() ? "" : "\nLongest stalls\n  modelled us  share  pipe  source line\n" + text;
}

std::string comparison_table(const Comparison& comparison) {
  const auto row = [](const Change& change) {
    return fmt::format("  {:>11.2f}{:>11.2f}{:>+11.2f}  {}\n", change.before_us, change.after_us,
                       change.after_us - change.before_us, change.name);
  };
  std::string text =
      fmt::format("\nAgainst the baseline: {}, on {}\n    before us     now us  change us\n",
                  comparison.subject, comparison.chip);
  text += row(comparison.total);
  for (const Change& change : comparison.busy) text += row(change);
  for (const Change& change : comparison.lines) text += row(change);
  return text;
}

std::string verdict_on(const Change& total) {
  const double ratio = total.before_us / total.after_us;
  constexpr double kSame = 0.005;
  if (std::abs(ratio - 1) < kSame) return "about the same";
  return ratio > 1 ? fmt::format("{:.2f} times as fast", ratio)
                   : fmt::format("{:.0f}% slower", 100 * (1 / ratio - 1));
}

std::string busy_row(std::string_view name, double busy_us, const Summary& summary) {
  constexpr double kWidth = 30;
  const double share = summary.share(busy_us);
  const std::string bar(std::lround(kWidth * std::min(share, 1.0)), '#');
  return fmt::format("  {:<7}{:>11.2f} us {:>4.0f}%{}{}\n", name, busy_us, 100 * share,
                     bar.empty() ? "" : "  ", bar);
}

std::string busy_table(const Summary& summary) {
  std::string text = "\nModelled busy time (a pipe's is the mean over the cores in use)\n";
  for (const auto& [name, time] : busy_times(summary)) text += busy_row(name, time, summary);
  return text;
}

std::string kernel_table(const Summary& summary) {
  const std::size_t shown = std::min(summary.kernels.size(), kMostRows);
  std::string text = "\nKernels\n  modelled us  launches  blocks  bottleneck  kernel\n";
  for (const KernelTotal& total : std::span(summary.kernels).first(shown)) {
    const sim::Profile& launch = total.shown;
    // No line of the user's launches a project's kernel.
    const std::string place = launch.place.line == 0 ? "" : " (" + short_place(launch.place) + ")";
    text +=
        fmt::format("  {:>11.2f}{:>10}{:>8}  {:<10}  {}{}\n", total.microseconds, total.launches,
                    total.blocks, name_of(total.bound), printable(launch.kernel), place);
  }
  const std::size_t rest = summary.kernels.size() - shown;
  return rest == 0 ? text : text + fmt::format("  and {} more, which --json lists\n", rest);
}

std::string line_table(const Summary& summary) {
  if (summary.lines.empty()) return "";
  const auto shown = std::span(summary.lines).first(std::min(summary.lines.size(), kMostRows));
  std::size_t width = 0;
  for (const Line& line : shown) width = std::max(width, short_place(line.cost.place).size());
  std::string text =
      "\nCostliest source lines\n  modelled us  share  pipe      calls  source line\n";
  for (const Line& line : shown) {
    const sim::LineCost& cost = line.cost;
    text += fmt::format("  {:>11.2f}{:>6.0f}%  {:<4}{:>11}  {:<{}}  {}\n", cost.microseconds,
                        100 * summary.share(cost.microseconds), name_of(cost.pipe), cost.calls,
                        short_place(cost.place), width, source_of(line));
  }
  return text;
}

}  // namespace

std::string text_report(const Recording& recording) {
  const Summary& summary = recording.summary;
  std::string text = fmt::format("{}\n{}, {} vector core{}\n\n", printable(recording.subject),
                                 recording.chip, recording.cores, recording.cores == 1 ? "" : "s");
  const std::int64_t launches = summary.launches;
  if (launches == 0) return text + "The result is empty, so nothing is launched.\n";
  text += fmt::format("Modelled time  {:.2f} us in {} launch{}\n", summary.microseconds, launches,
                      launches == 1 ? "" : "es");
  text += fmt::format(
      "Model error    {:.0f}% at the median, and within {:.0f}% for 9 in 10 published times\n",
      100 * summary.median_error, 100 * summary.ninth_decile_error);
  if (const auto& comparison = recording.comparison;
      comparison && comparison->total.before_us > 0) {
    text += fmt::format("Baseline       {:.2f} us, so this is {}\n", comparison->total.before_us,
                        verdict_on(comparison->total));
  }
  text += fmt::format("Roofline       {:.2f} us, which is {:.1f}% of the modelled time\n",
                      summary.roofline_us, 100 * summary.share(summary.roofline_us));
  text += fmt::format("Bottleneck     {}: {}\n", name_of(summary.bound), meaning_of(summary.bound));
  if (!recording.form.empty()) {
    text +=
        fmt::format("Kernel         {}: {}\n", recording.form, printable(recording.form_detail));
  }
  if (summary.counts.scalar_gm_accesses != 0) {
    text += fmt::format("Scalar GM      {} accesses\n", summary.counts.scalar_gm_accesses);
  }
  text += advice_list(summary);
  if (recording.comparison) text += comparison_table(*recording.comparison);
  return text + busy_table(summary) + kernel_table(summary) + line_table(summary) +
         stall_table(summary) + "\n" + kCaveat + "\n";
}

}  // namespace tilecast::profile
