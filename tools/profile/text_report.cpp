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

std::string busy_row(std::string_view name, double busy_us, const Summary& summary) {
  constexpr double kWidth = 30;
  const double share = summary.share(busy_us);
  const std::string bar(std::lround(kWidth * std::min(share, 1.0)), '#');
  return fmt::format("  {:<7}{:>11.2f} us {:>4.0f}%{}{}\n", name, busy_us, 100 * share,
                     bar.empty() ? "" : "  ", bar);
}

std::string busy_table(const Summary& summary) {
  std::string text = "\nModelled busy time (a pipe's is the mean over the cores in use)\n";
  for (const sim::Pipe pipe : kPipeOrder) {
    text += busy_row(name_of(pipe), summary.busy_us[index_of(pipe)], summary);
  }
  return text + busy_row("HBM", summary.hbm_busy_us, summary) +
         busy_row("L2", summary.l2_busy_us, summary) +
         busy_row("launch", summary.launch_us, summary);
}

std::string kernel_table(const Summary& summary) {
  const std::size_t shown = std::min(summary.kernels.size(), kMostRows);
  std::string text = "\nKernels\n  modelled us  launches  blocks  bottleneck  kernel\n";
  for (const KernelTotal& total : std::span(summary.kernels).first(shown)) {
    const sim::Profile& slowest = *total.slowest;
    // No line of the user's launches a project's kernel.
    const std::string place =
        slowest.place.line == 0 ? "" : " (" + short_place(slowest.place) + ")";
    text +=
        fmt::format("  {:>11.2f}{:>10}{:>8}  {:<10}  {}{}\n", total.microseconds, total.launches,
                    slowest.blocks, name_of(slowest.bound), printable(slowest.kernel), place);
  }
  const std::size_t rest = summary.kernels.size() - shown;
  return rest == 0 ? text : text + fmt::format("  and {} more, which --json lists\n", rest);
}

std::string line_table(const Summary& summary) {
  if (summary.lines.empty()) return "";
  const auto shown = std::span(summary.lines).first(std::min(summary.lines.size(), kMostRows));
  std::size_t width = 0;
  for (const Line& line : shown) width = std::max(width, short_place(line.cost.place).size());
  std::string text = "\nCostliest lines\n  modelled us  share  pipe      calls  line\n";
  for (const auto& [cost, source] : shown) {
    text += fmt::format("  {:>11.2f}{:>6.0f}%  {:<4}{:>11}  {:<{}}  {}\n", cost.microseconds,
                        100 * summary.share(cost.microseconds), name_of(cost.pipe), cost.calls,
                        short_place(cost.place), width, source.empty() ? cost.name : source);
  }
  return text;
}

}  // namespace

std::string text_report(const Recording& recording, const Summary& summary) {
  std::string text = fmt::format("{}\n{}, {} vector core{}\n\n", printable(recording.subject),
                                 recording.chip, recording.cores, recording.cores == 1 ? "" : "s");
  const std::size_t launches = recording.launches.size();
  if (launches == 0) return text + "The result is empty, so nothing is launched.\n";
  text += fmt::format("Modelled time  {:.2f} us in {} launch{}\n", summary.microseconds, launches,
                      launches == 1 ? "" : "es");
  text += fmt::format("Roofline       {:.2f} us, of whose speed this reaches {:.1f}%\n",
                      summary.roofline_us, 100 * summary.share(summary.roofline_us));
  text += fmt::format("Bottleneck     {}: {}\n", name_of(summary.bound), meaning_of(summary.bound));
  if (summary.counts.scalar_gm_accesses != 0) {
    text += fmt::format("Scalar GM      {} accesses\n", summary.counts.scalar_gm_accesses);
  }
  return text + busy_table(summary) + kernel_table(summary) + line_table(summary) + "\n" + kCaveat +
         "\n";
}

}  // namespace tilecast::profile
