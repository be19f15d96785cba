#include "tools/cli/help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/callee.h"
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
    std::string usage = fmt::format("{} {}", op.signature.name,
                                    fmt::join(Callee(op.signature.name).input_names(), " "));
    for (int i = 0; i < op.signature.factor_count(); ++i) {
      usage += fmt::format(" [--{} N]", op.signature.factors[i]);
    }
    text += fmt::format("  {}\n      {}\n", usage, op.signature.formula);
  }
  return text;
}

std::string callees_help() {
  return operators_help() +
         "\nOr a formula, whose operands are its names in the order of their first appearance:\n"
         "  'a * sigmoid(a) * b'\n"
         "  't = x + bias; maximum(t, 0), t > 0'\n";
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
         "  f16:4096x3        a dense row-major tensor\n"
         "  f32:64x32:T       a transposed view of that shape\n"
         "  u8:8x3x9x9:P0231  its axes lie in memory in that order\n"
         "  f32:512:+         bench gives it values in [0.5, 2)\n"
         "  f32:scalar        a tensor of rank 0\n"
         "  2, -0.5, true     a plain number\n\n" +
         dtypes_help();
}

}  // namespace tilecast::cli
