#pragma once

#include <optional>
#include <string>

namespace tilecast {

struct ExportOptions {
  std::string op;
  std::string dtypes;  ///< With commas between them.
  std::string chip;
  std::string output = "kernel.asc";
  std::optional<std::string> project;
};

int export_command(const ExportOptions& options);

}  // namespace tilecast
