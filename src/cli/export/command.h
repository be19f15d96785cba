#pragma once

#include <string>

namespace tilecast::cli {

struct ExportOptions {
  std::string op;
  std::string output = "kernel.asc";
};

int export_command(const ExportOptions& options);

}  // namespace tilecast::cli
