// Fills in the templates of project/, whose blanks look like @name@.
#include "api/export/project_files.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <span>

#include "api/export/kernel_file.h"
#include "api/export/sources.h"
#include "ops/list.h"

namespace tilecast {
namespace {

using Blanks = std::map<std::string_view, std::string>;

std::string fill(std::string_view text, const Blanks& blanks) {
  std::string filled;
  for (std::size_t open = text.find('@'); open != std::string_view::npos; open = text.find('@')) {
    const std::size_t close = text.find('@', open + 1);
    filled.append(text.substr(0, open)).append(blanks.at(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

template <class... Ops>
int form_count(ops::List<Ops...> /*list*/, int op) {
  return std::array{Ops::Forms::kCount...}.at(op);
}

void add_sources(const Signature& signature, Blanks& blanks) {
  Amalgam sources;
  sources.add(fmt::format("ops/{}.h", signature.name));
  sources.add("ascend/shipped/tiling.h");
  sources.add("ascend/shipped/lane_kind.h");
  blanks["shared_sources"] = sources.text();
  Amalgam kernel = sources.sequel();
  kernel.add("ascend/shipped/device/project_kernel.h");
  blanks["kernel_sources"] = kernel.text();
  Amalgam host = sources.sequel();
  host.add("ascend/shipped/project_host.h");
  blanks["host_sources"] = host.text();
}

void add_arguments(const Signature& signature, Blanks& blanks) {
  for (const Parameter& input : std::span(signature.inputs, signature.input_count())) {
    const bool is_condition = input.role == Role::condition;
    blanks["parameters"] += fmt::format("GM_ADDR {}, ", input.name);
    blanks["operands"] += fmt::format(", {}", input.name);
    blanks["definitions"] += fmt::format(
        "    declare(Input(\"{}\"), {}).AutoContiguous();\n", input.name,
        is_condition ? "std::vector<ge::DataType>(values.size(), ge::DT_BOOL)" : "values");
    blanks["prototype_inputs"] +=
        fmt::format("    .INPUT({}, {})\n", input.name,
                    is_condition ? "TensorType({DT_BOOL})" : "TILECAST_VALUES");
  }
  std::string& attributes = blanks["prototype_attributes"];
  for (const char* factor : std::span(signature.factors, signature.factor_count())) {
    blanks["definitions"] +=
        fmt::format("    Attr(\"{}\").AttrType(OPTIONAL).Float(1.0F);\n", factor);
    attributes += fmt::format("    .ATTR({}, Float, 1.0F)\n", factor);
  }
}

/// The vendor's build finds the keys by reading the source, so each is spelt out.
std::string form_branches(const Operator& op) {
  std::string text;
  for (int form = 0; form < form_count(ops::All(), op.index); ++form) {
    text += fmt::format(
        "{0}if (TILING_KEY_IS({1})) {{\n"
        "    tilecast::ascend::run_form<tilecast::ops::{2}, {1}, DTYPE_Y>(data, operands);\n"
        "  }}",
        form == 0 ? "" : " else ", form, type_name(op.signature));
  }
  return text;
}

}  // namespace

std::vector<ProjectFile> project_files(const Operator& op) {
  const Signature& signature = op.signature;
  Blanks blanks = {{"name", signature.name},
                   {"formula", signature.formula},
                   {"op", type_name(signature)},
                   {"type", "Tilecast" + type_name(signature)},
                   {"stem", fmt::format("tilecast_{}", signature.name)},
                   {"version", TILECAST_VERSION},
                   {"forms", form_branches(op)}};
  add_sources(signature, blanks);
  add_arguments(signature, blanks);
  const auto file = [&blanks](std::string_view path, std::string_view pattern) {
    return ProjectFile{fill(path, blanks),
                       fill(shipped_text(fmt::format("api/export/project/{}.in", pattern)), blanks),
                       path.find('@') != std::string_view::npos};
  };
  return {file("CMakeLists.txt", "CMakeLists.txt"),
          file("CMakePresets.json", "CMakePresets.json"),
          file("README.md", "README.md"),
          file("build.sh", "build.sh"),
          file("op_graph/@stem@_proto.h", "proto.h"),
          file("op_host/CMakeLists.txt", "host_CMakeLists.txt"),
          file("op_host/@stem@.cpp", "host.cpp"),
          file("op_kernel/CMakeLists.txt", "kernel_CMakeLists.txt"),
          file("op_kernel/@stem@.cpp", "kernel.cpp"),
          file("op_kernel/@stem@_tiling.h", "tiling.h")};
}

}  // namespace tilecast
