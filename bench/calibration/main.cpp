// Prints the tables of docs/timing-model.md.
#include <fmt/core.h>

#include <exception>

#include "bench/calibration/calibration.h"

namespace {

void print(const char* title, const std::vector<calibration::Row>& rows) {
  fmt::print("| {} | Published µs | Modelled µs | Error |\n|---|--:|--:|--:|\n", title);
  for (const calibration::Row& row : rows) {
    fmt::print("| {} | {:.1f} | {:.1f} | {:+.0f}% |\n", row.name, row.published_us, row.modelled_us,
               100 * (row.modelled_us / row.published_us - 1));
  }
  fmt::print("\n");
}

}  // namespace

int main() try {
  print("Add", calibration::add_table());
  print("Copy", calibration::copy_table());
  print("Maximum", calibration::maximum_table());
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
