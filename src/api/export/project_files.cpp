// Fills in the templates of project/, whose blanks look like @name@.
#include "api/export/project_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "api/export/sources.h"
#include "base/letters.h"
#include "base/output_file.h"

namespace tilecast {
namespace {

/// In the order of DType.
constexpr std::array kGeTypes = {"DT_FLOAT", "DT_FLOAT16", "DT_BF16",  "DT_DOUBLE", "DT_INT8",
                                 "DT_UINT8", "DT_INT16",   "DT_INT32", "DT_INT64",  "DT_BOOL"};
/// In the order of Role.
constexpr std::array kRoles = {"value", "condition", "column", "row", "expanded"};

constexpr std::string_view kHost = R"(#include <cmath>
#include <cstring>

namespace {{
{code}
const Definition<{tiling}>& definition() {{
  static const Definition<{tiling}> kDefinition = {{
      "{name}", {{{inputs}}}, {outputs}, {attributes}, {form}, {{
{variants}      }}}};
  return kDefinition;
}}

}}  // namespace
)";

constexpr std::string_view kCallbacks = R"(namespace {

ge::graphStatus on_infer_shape(gert::InferShapeContext* context) { return infer_shape(definition(), *context); }
ge::graphStatus on_infer_type(gert::InferDataTypeContext* context) { return infer_type(definition(), *context); }
ge::graphStatus on_tiling(gert::TilingContext* context) {
  return is_arch35(*context) ? choose_tiling(arch35::definition(), *context) : choose_tiling(definition(), *context);
}

}  // namespace
)";

/// The vendor's tools paste these into C, C++ and Python, and fold their case. So a formula's
/// inputs go by their positions.
std::string name_of(const Blueprint& blueprint, const Blueprint::Input& input) {
  return blueprint.op != nullptr ? input.name : fmt::format("x{}", input.position + 1);
}

/// The outputs come first.
std::vector<std::string> operand_names(const Blueprint& blueprint) {
  std::vector<std::string> names(blueprint.outputs, "y");
  for (int i = 0; i < blueprint.outputs && blueprint.outputs > 1; ++i) {
    names[i] += std::to_string(i + 1);
  }
  for (const Blueprint::Input& input : blueprint.tensors) {
    names.push_back(name_of(blueprint, input));
  }
  return names;
}

/// One for each choice of types.
std::vector<std::string> types_of(const Blueprint& blueprint, int operand) {
  std::vector<std::string> types;
  for (const Blueprint::Variant& variant : blueprint.variants) {
    if (variant.form == 0) types.emplace_back(kGeTypes[index_of(variant.types[operand])]);
  }
  return types;
}

void add_tensors(const Blueprint& blueprint, Blanks& blanks) {
  const std::vector<std::string> names = operand_names(blueprint);
  blanks["operands"] = fmt::format("{}", fmt::join(names, ", "));
  for (int i = 0; i < std::ssize(names); ++i) {
    const int operand = (i + blueprint.outputs) % static_cast<int>(names.size());
    const bool is_input = operand >= blueprint.outputs;
    const std::vector<std::string> types = types_of(blueprint, operand);
    std::vector<std::string> distinct;
    for (const std::string& type : types) {
      if (std::ranges::count(distinct, type) == 0) distinct.push_back(type);
    }
    blanks["parameters"] += fmt::format("GM_ADDR {}, ", names[operand]);
    blanks["definitions"] += fmt::format(
        "    declare({}(\"{}\"), {{ge::{}}}){};\n", is_input ? "Input" : "Output", names[operand],
        fmt::join(types, ", ge::"), is_input ? ".AutoContiguous()" : "");
    blanks["prototype"] +=
        fmt::format("    .{}({}, TensorType({{{}}}))\n", is_input ? "INPUT" : "OUTPUT",
                    names[operand], fmt::join(distinct, ", "));
  }
}

/// A named operator's factors default to 1, and a formula's numbers must be given.
void add_attributes(const Blueprint& blueprint, Blanks& blanks) {
  for (const Blueprint::Input& attribute : blueprint.attributes) {
    const std::string name = name_of(blueprint, attribute);
    if (blueprint.op != nullptr) {
      blanks["definitions"] +=
          fmt::format("    Attr(\"{}\").AttrType(OPTIONAL).Float(1.0F);\n", name);
      blanks["prototype"] += fmt::format("    .ATTR({}, Float, 1.0F)\n", name);
    } else {
      blanks["definitions"] += fmt::format("    Attr(\"{}\").AttrType(REQUIRED).Float();\n", name);
      blanks["prototype"] += fmt::format("    .REQUIRED_ATTR({}, Float)\n", name);
    }
  }
}

std::string argument_rows(const Blueprint& blueprint) {
  std::string rows;
  for (const Blueprint::Input& input : blueprint.tensors) {
    rows += fmt::format("| `{}` | `{}` | A tensor |\n", name_of(blueprint, input), input.name);
  }
  for (const Blueprint::Input& input : blueprint.attributes) {
    rows += fmt::format(
        "| `{}` | `{}` | A float attribute{} |\n", name_of(blueprint, input), input.name,
        blueprint.op != nullptr ? ". It defaults to 1, and for integers and bool must be whole."
                                : "");
  }
  return rows;
}

/// The vendor's build compiles the kernel for each choice of types. It finds the tiling keys by
/// reading the source, so each is spelt out.
std::string kernel_branches(const Blueprint& blueprint) {
  const std::vector<std::string> names = operand_names(blueprint);
  std::string text;
  for (const Blueprint::Variant& variant : blueprint.variants) {
    if (variant.form == 0) {
      std::vector<std::string> tests;
      for (std::size_t i = blueprint.outputs; i < names.size(); ++i) {
        tests.push_back(fmt::format("ORIG_DTYPE_{} == {}", upper_case(names[i]),
                                    kGeTypes[index_of(variant.types[i])]));
      }
      text += fmt::format("{} {}\n", text.empty() ? "#if" : "  }\n#elif", fmt::join(tests, " && "));
    }
    text += fmt::format(
        "  {}if (TILING_KEY_IS({})) {{\n"
        "    for (; tile.next(); tile.store()) tilecast::ascend::{}{}(tile);\n",
        variant.form == 0 ? "" : "} else ", variant.form, blueprint.target.scope,
        blueprint.kernels[variant.kernel]);
  }
  return text + "  }\n#endif\n";
}

std::string host_code(const Blueprint& blueprint, const Blanks& blanks) {
  std::vector<std::string> inputs;
  for (const Blueprint::Input& input : blueprint.tensors) {
    inputs.push_back(fmt::format("{{\"{}\", Role::{}}}", name_of(blueprint, input),
                                 kRoles[static_cast<std::size_t>(input.role)]));
  }
  std::string variants;
  for (const Blueprint::Variant& variant : blueprint.variants) {
    std::vector<std::string_view> types;
    for (const DType dtype : variant.types) types.emplace_back(kGeTypes[index_of(dtype)]);
    variants +=
        fmt::format("          {{{}, {{ge::{}}}, {}_recipe, {}, nullptr}},\n", variant.form,
                    fmt::join(types, ", ge::"), blueprint.kernels[variant.kernel], variant.setter);
  }
  return fmt::format(
      kHost, fmt::arg("code", blueprint.host_code), fmt::arg("tiling", blueprint.tiling_type()),
      fmt::arg("name", blanks.at("name")), fmt::arg("inputs", fmt::join(inputs, ", ")),
      fmt::arg("outputs", blueprint.outputs), fmt::arg("attributes", blueprint.attributes.size()),
      fmt::arg("form", blueprint.has_forms ? "form_of" : "nullptr"),
      fmt::arg("variants", variants));
}

/// Adds what one architecture needs to the host's sources, and gives the blanks of its files.
Blanks add_sources(const Blueprint& blueprint, Blanks blanks, Amalgam& host) {
  const Target& target = blueprint.target;
  Amalgam shared;
  shared.add(target.source("tiling.h"));
  blanks["shared_sources"] = shared.text();
  Amalgam kernel = shared.sequel();
  for (const std::string& header : blueprint.device_headers) kernel.add(header);
  kernel.add_code("The formula, on one tile", target.enclose(blueprint.device_code));
  kernel.add(target.source("device/tile.h"));
  for (const std::string& header : blueprint.later_device_headers) kernel.add(header);
  blanks["kernel_sources"] = kernel.text();
  blanks["products"] = target.products;
  blanks["scope"] = target.scope;
  blanks["tiling"] = blueprint.tiling_type();

  host.leave_out(target.source("tiling.h"));
  host.add(target.source("tiler.h"));
  host.add("ascend/shipped/project_host.h");
  for (const std::string& header : blueprint.host_headers) host.add(header);
  host.add_code(fmt::format("The formula, as the host sees it for {}", target.products),
                target.enclose(host_code(blueprint, blanks)));
  return blanks;
}

/// What `tilecast judge` needs after `--op`. A formula's text has no quotes.
std::string judge_arguments(const Blueprint& blueprint) {
  if (blueprint.op != nullptr) return blueprint.op->signature.name;
  std::vector<std::string> entries;
  for (const Blueprint::Variant& variant : blueprint.variants) {
    std::vector<std::string_view> types(blueprint.tensors.size() + blueprint.attributes.size(),
                                        "number");
    for (std::size_t i = 0; i < blueprint.tensors.size(); ++i) {
      types[blueprint.tensors[i].position] = name_of(variant.types[blueprint.outputs + i]);
    }
    entries.push_back(fmt::format("{}", fmt::join(types, "+")));
  }
  return fmt::format("'{}' --dtypes {}", blueprint.formula, fmt::join(entries, ","));
}

ProjectFile file_with(const Blanks& blanks, const std::string& path, std::string_view pattern) {
  return {path,
          fill_blanks(shipped_text(fmt::format("api/export/project/{}.in", pattern)), blanks)};
}

}  // namespace

std::string camel_case(std::string_view stem) {
  std::string name;
  bool starts_word = true;
  for (const char letter : stem) {
    if (letter != '_') name += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return name;
}

std::string_view ge_type(DType dtype) { return kGeTypes[index_of(dtype)]; }

std::vector<ProjectFile> build_files(const std::string& stem) {
  const Blanks blanks = {{"stem", stem}};
  return {file_with(blanks, "CMakeLists.txt", "CMakeLists.txt"),
          file_with(blanks, "CMakePresets.json", "CMakePresets.json"),
          file_with(blanks, "build.sh", "build.sh"),
          file_with(blanks, "op_host/CMakeLists.txt", "host_CMakeLists.txt"),
          file_with(blanks, "op_kernel/CMakeLists.txt", "kernel_CMakeLists.txt")};
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw ValueError("cannot make the folder " + folder.string() + ": " + error.message());
}

void save_project_file(const std::filesystem::path& folder, const ProjectFile& file) {
  namespace fs = std::filesystem;
  const fs::path path = folder / file.path;
  make_folder(path.parent_path());
  save_file(path.string(), file.text);
  if (file.text.starts_with("#!"))
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
}

std::string project_stem(const Blueprint& blueprint) {
  if (blueprint.op != nullptr) return fmt::format("tilecast_{}", blueprint.op->signature.name);
  // FNV-1a, which unlike std::hash is the same in every build.
  std::string identity = blueprint.formula;
  for (const Blueprint::Input& attribute : blueprint.attributes) identity += " " + attribute.name;
  std::uint32_t hash = 2166136261U;
  for (const unsigned char letter : identity) hash = (hash ^ letter) * 16777619U;
  // Only letters, since the vendor's tools differ on where a digit starts a new word.
  std::string stem = "tilecast_";
  for (int shift = 0; shift < 32; shift += 4) stem += "bcdfghjkmnpqrstv"[(hash >> shift) & 15];
  return stem;
}

std::vector<std::string> own_paths(std::string_view stem) {
  return {
      fmt::format("op_graph/{}_proto.h", stem),   fmt::format("op_kernel/{}.cpp", stem),
      fmt::format("op_kernel/{}_tiling.h", stem), fmt::format("op_kernel/{}.h", stem),
      fmt::format("op_kernel/arch35/{}.h", stem), fmt::format("op_kernel/arch35/{}_tiling.h", stem),
      fmt::format("op_host/{}.cpp", stem)};
}

std::vector<ProjectFile> project_files(const Blueprint& blueprint, const Blueprint& arch35) {
  const std::string stem = project_stem(blueprint);
  Blanks blanks = {{"name", blueprint.op != nullptr ? blueprint.op->signature.name : stem},
                   {"formula", blueprint.formula},
                   {"formula_comment", as_comment(blueprint.formula)},
                   {"type", camel_case(stem)},
                   {"stem", stem},
                   {"version", TILECAST_VERSION},
                   {"types", blueprint.list_types()},
                   {"arguments", argument_rows(blueprint)},
                   {"judge_arguments", judge_arguments(blueprint)}};
  add_tensors(blueprint, blanks);
  add_attributes(blueprint, blanks);
  Amalgam host;
  const Blanks for_a2 = add_sources(blueprint, blanks, host);
  const Blanks for_950 = add_sources(arch35, blanks, host);
  host.add_code("The callbacks", kCallbacks);
  blanks["host_sources"] = host.text();
  blanks["branches"] = kernel_branches(blueprint);
  blanks["arch35_branches"] = kernel_branches(arch35);
  const auto file = [&](const std::string& path, std::string_view pattern) {
    return file_with(blanks, path, pattern);
  };
  const std::vector<std::string> own = own_paths(stem);
  std::vector<ProjectFile> files = build_files(stem);
  files.insert(files.end(),
               {file("README.md", "README.md"), file(own.back(), "host.cpp"),
                file(own[0], "proto.h"), file(own[1], "kernel.cpp"),
                file_with(for_a2, own[2], "tiling.h"), file_with(for_a2, own[3], "kernel.h"),
                file_with(for_950, own[4], "kernel.h"), file_with(for_950, own[5], "tiling.h")});
  return files;
}

}  // namespace tilecast
