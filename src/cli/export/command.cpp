#include "cli/export/command.h"

#include "cli/export/kernel_file.h"
#include "cli/operand_spec.h"
#include "cli/output_file.h"

namespace tilecast::cli {

int export_command(const ExportOptions& options) {
  const std::string text = kernel_file(operator_named(options.op).signature);
  OutputFile file(options.output, text.size());
  text.copy(file.data(), text.size());
  file.commit();
  return 0;
}

}  // namespace tilecast::cli
