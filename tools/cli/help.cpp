#include "tools/cli/help.h"

#include <fmt/format.h>

#include "api/operand_spec.h"
#include "core/dtype.h"

namespace tilecast::cli {
namespace {

std::string dtypes_help() {
  std::string text = "Dtypes:";
  for (const DTypeInfo& info : kDTypes) text += fmt::format(" {}", info.name);
  return text;
}

}  // namespace

std::string operators_help() {
  std::string text = "Operators:\n";
  for (const Operator& op : operators()) {
    std::string usage = fmt::format("{} {}", op.signature.name, input_names(op));
    for (int i = 0; i < op.signature.factor_count(); ++i) {
      usage += fmt::format(" [--{} N]", op.signature.factors[i]);
    }
    text += fmt::format("  {}\n      {}\n", usage, op.signature.formula);
  }
  return text;
}

std::string file_operands_help() {
  return "Operands:\n"
         "  x.npy               a NumPy file; - is standard input\n"
         "  x.bin:f16:8x2048    raw data with its dtype and shape\n"
         "  2, -0.5, inf, true  a plain number\n\n" +
         dtypes_help();
}

std::string spec_operands_help() {
  return "Operands:\n"
         "  f16:4096x3    a dense row-major tensor\n"
         "  f32:64x32:T   a transposed view of that shape\n"
         "  f32:scalar    a tensor of rank 0\n\n" +
         dtypes_help();
}

}  // namespace tilecast::cli
