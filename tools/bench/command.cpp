#include "tools/bench/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "api/instruction_set.h"
#include "tools/bench/arena.h"
#include "tools/bench/cases.h"
#include "tools/bench/draw.h"
#include "tools/bench/host.h"
#include "tools/bench/measure.h"
#include "tools/bench/report.h"
#include "tools/bench/workload.h"

namespace tilecast::bench {
namespace {

Suite single_case(const BenchOptions& options) {
  // Below this much traffic a case lives in the caches, and the memory limit says nothing about it.
  constexpr std::int64_t kLargeBytes = std::int64_t{16} << 20;
  if (!options.cases.empty() || !options.filter.empty() || options.quick || options.draw) {
    throw ValueError(
        "an operator with operands cannot be combined with --cases, --draw, --filter or --quick");
  }
  const Case c = spelt_case({options.op, options.operands, options.alpha, options.beta});
  Suite suite;
  (bytes_moved(c) >= kLargeBytes ? suite.large : suite.small).push_back(c);
  return suite;
}

Suite first_of_each_operator(const Suite& suite) {
  Suite chosen;
  std::set<std::string> seen;
  for (const Case& c : suite.large) {
    const Fused* fused = c.callee.fused();
    const std::string subject = fused != nullptr ? to_text(fused->graph()) : c.callee.name();
    if (seen.insert(subject).second) chosen.large.push_back(c);
  }
  return chosen;
}

Suite all_cases(const BenchOptions& options) {
  if (!options.draw) return options.cases.empty() ? built_in_suite() : read_suite(options.cases);
  if (!options.cases.empty()) throw ValueError("--draw cannot be combined with --cases");
  return {draw_cases(*options.draw), {}, {}};
}

Suite listed_cases(const BenchOptions& options) {
  if (options.alpha || options.beta) {
    throw ValueError("--alpha and --beta need an operator and its operands");
  }
  Suite suite = all_cases(options);
  for (auto* section : {&suite.large, &suite.small, &suite.scaling}) {
    std::erase_if(*section,
                  [&](const Case& c) { return c.name.find(options.filter) == std::string::npos; });
  }
  if (options.quick) suite = first_of_each_operator(suite);
  if (suite.large.empty() && suite.small.empty() && suite.scaling.empty()) {
    const std::string kind = options.quick ? "large case" : "case";
    throw ValueError(options.filter.empty()
                         ? fmt::format("{}: there is no {}", options.cases, kind)
                         : fmt::format("no {} has '{}' in its name", kind, options.filter));
  }
  return suite;
}

void show(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void list_suite(const Suite& suite) {
  for (const auto* section : {&suite.large, &suite.small, &suite.scaling}) {
    for (const Case& c : *section) show(c.name + "\n");
  }
}

void run_suite(const Suite& suite, bool json) {
  std::int64_t arena_bytes = 0;
  std::size_t name_width = std::string_view("large case").size();
  for (const auto* section : {&suite.large, &suite.small, &suite.scaling}) {
    for (const Case& c : *section) {
      arena_bytes = std::max(arena_bytes, Workload::arena_bytes(c));
      name_width = std::max(name_width, c.name.size());
    }
  }
  const Arena arena(arena_bytes);

  Report report;
  report.cpu = cpu_name();
  report.instruction_set = instruction_set();
  report.threads = get_num_threads();
  if (!json) show(text_header(report));
  if (!json && !suite.large.empty()) show(large_heading(name_width));

  const auto peak_before = peak_memory();
  for (const Case& c : suite.large) {
    report.large.push_back(time_against_limit(c, arena));
    if (!json) show(large_row(report.large.back(), name_width));
  }
  for (const Case& c : suite.small) report.small.push_back(time_call(c, arena));
  for (const Case& c : suite.scaling) report.scaling.push_back(time_call(c, arena));
  const auto peak_after = peak_memory();
  if (peak_before && peak_after) report.extra_memory_bytes = *peak_after - *peak_before;

  show(json ? to_json(report) : text_footer(report, name_width));
}

}  // namespace

int bench_command(const BenchOptions& options) {
  const Suite suite = options.op.empty() ? listed_cases(options) : single_case(options);
  if (options.list) {
    if (options.json) throw ValueError("--list cannot be combined with --json");
    list_suite(suite);
    return 0;
  }
  if (options.threads != 0) set_num_threads(options.threads);
  try {
    run_suite(suite, options.json);
  } catch (const WrongResult& error) {
    fmt::print(stderr, "tilecast: error: {}\n", error.what());
    return 1;
  }
  return 0;
}

}  // namespace tilecast::bench
