// Times our kernels on a card, over the large benchmark cases. Copies to and from it are left out.
#include <fmt/core.h>

#include "api/operators.h"
#include "tools/bench/workload.h"

int main(int argc, char** argv) try {
  using namespace tilecast;
  const bench::Suite suite = argc > 1 ? bench::read_suite(argv[1]) : bench::built_in_suite();
  fmt::print("{:<28}{:>12}{:>10}\n", "case", "us", "GB/s");
  for (const bench::Case& c : suite.large) {
    const Operator* op = c.callee.op();
    if (op == nullptr) throw ValueError(c.name + ": only the named operators are timed");
    const bench::Arena arena(bench::Workload::arena_bytes(c));
    const bench::Workload workload(c, arena);
    const double seconds =
        time_on_ascend(*op, {workload.inputs(), c.callee.factors()}, workload.outputs()[0]);
    fmt::print("{:<28}{:>12.1f}{:>10.0f}\n", c.name, seconds * 1e6,
               static_cast<double>(bytes_moved(c)) / seconds / 1e9);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
