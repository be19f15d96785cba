#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tilecast {

struct ExportOptions {
  std::string op;
  std::string dtypes;  ///< With commas between them.
  std::string chip;
  std::string output = "kernel.asc";
  std::optional<std::string> project;
};

/// The entries of `--dtypes`.
std::vector<std::string> split_entries(const std::string& list);

int export_command(const ExportOptions& options);

}  // namespace tilecast
