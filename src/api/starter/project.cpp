#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "api/starter/compute.h"
#include "api/starter/files.h"
#include "api/starter/kernel_code.h"
#include "base/letters.h"

namespace tilecast::starter {
namespace {

std::string ge_name(DType dtype) { return fmt::format("ge::{}", ge_type(dtype)); }

/// For each column.
Types types_of(const Starter& starter, std::size_t tensor) {
  Types types;
  for (const Starter::Column& column : starter.columns) types.push_back(column.types[tensor]);
  return types;
}

/// `pattern` has a blank for the index.
std::vector<std::string> for_each_index(std::size_t count, std::string_view pattern) {
  std::vector<std::string> texts(count);
  for (std::size_t i = 0; i < count; ++i) texts[i] = fmt::format(fmt::runtime(pattern), i);
  return texts;
}

std::string definitions(const Starter& starter) {
  std::string text;
  for (std::size_t i = 0; i < starter.tensors.size(); ++i) {
    std::vector<std::string> types;
    for (const DType dtype : types_of(starter, i)) types.push_back(ge_name(dtype));
    text += fmt::format(
        "    {}(\"{}\").ParamType(REQUIRED).DataType({{{}}})\n"
        "        .Format(formats).UnknownShapeFormat(formats);\n",
        i < starter.inputs() ? "Input" : "Output", starter.tensors[i], fmt::join(types, ", "));
  }
  for (const std::string& name : starter.attributes) {
    text += fmt::format("    Attr(\"{}\").AttrType(REQUIRED).Float();\n", name);
  }
  return text;
}

std::string output_type(const Starter& starter, std::size_t output) {
  const Types types = types_of(starter, output);
  for (std::size_t i = 0; i < starter.inputs(); ++i) {
    if (types_of(starter, i) == types) return fmt::format("context->GetInputDataType({})", i);
  }
  std::string text;
  for (const Starter::Column& column : starter.columns) {
    if (column.types[output] == types.back()) continue;
    std::vector<std::string> tests;
    for (const std::size_t i : telling_inputs(starter)) {
      tests.push_back(
          fmt::format("context->GetInputDataType({}) == {}", i, ge_name(column.types[i])));
    }
    text += fmt::format("{} ? {} : ", fmt::join(tests, " && "), ge_name(column.types[output]));
  }
  return text + ge_name(types.back());
}

void add_host_blanks(const Starter& starter, Blanks& blanks) {
  const std::size_t inputs = starter.inputs();
  blanks["find_shape"] = find_shape(
      starter, for_each_index(inputs, "SizesOf(context->GetInputShape({})->GetStorageShape())"));
  if (starter.broadcasts()) {
    blanks["find_shape"] += "  if (shape.size() > kMaxRank) return ge::GRAPH_FAILED;\n";
  }
  blanks["fill_tiling"] = fill_tiling(
      starter, for_each_index(starter.attributes.size(), "*context->GetAttrs()->GetFloat({})"));
  blanks["infer_shape"] =
      find_shape(starter, for_each_index(inputs, "SizesOf(*context->GetInputShape({}))"));
  for (std::size_t i = inputs; i < starter.tensors.size(); ++i) {
    blanks["infer_types"] +=
        fmt::format("  context->SetOutputDataType({}, {});\n", i - inputs, output_type(starter, i));
  }
  blanks["outputs"] = std::to_string(starter.tensors.size() - inputs);
  blanks["columns"] = std::to_string(starter.columns.size());
  blanks["definitions"] = definitions(starter);
}

void add_entry_blanks(const Starter& starter, Blanks& blanks) {
  std::vector<std::string> parameters = starter.tensors;
  parameters.insert(parameters.end(), {"workspace", "tiling"});
  for (std::string& name : parameters) name.insert(0, "GM_ADDR ");
  blanks["entry"] = wrapped_list("extern \"C\" __global__ __aicore__ void " + blanks["stem"] + "(",
                                 parameters, ") {\n");
  std::vector<std::string> classes;
  for (const std::size_t i : varying_tensors(starter)) {
    const std::string macro = "DTYPE_" + upper_case(starter.tensors[i]);
    const bool has_bool = std::ranges::count(types_of(starter, i), DType::boolean) != 0;
    classes.push_back(
        has_bool
            ? fmt::format("Conditional<IsSameType<{0}, bool>::value, uint8_t, {0}>::type", macro)
            : macro);
  }
  std::vector<std::string> arguments = starter.tensors;
  arguments.emplace_back("data");
  blanks["process"] = wrapped_list(
      classes.empty() ? "  Process(" : fmt::format("  Process<{}>(", fmt::join(classes, ", ")),
      arguments, ");\n");
}

}  // namespace

std::vector<ProjectFile> project(const Starter& starter) {
  // The vendor's own operators have the plain names.
  const std::string stem = starter.name + (starter.name.ends_with("_custom") ? "" : "_custom");
  Blanks blanks = kernel_blanks(starter, "__aicore__ inline void Process");
  blanks["stem"] = stem;
  blanks["type"] = camel_case(stem);
  add_host_blanks(starter, blanks);
  add_entry_blanks(starter, blanks);
  std::vector<ProjectFile> files = build_files(stem);
  // With its first line, `tilecast export` would take the folder for its own, and overwrite it.
  files[0].text.erase(0, files[0].text.find('\n') + 1);
  files.push_back({"op_host/" + stem + ".cpp", from_template("host.cpp", blanks)});
  files.push_back({"op_kernel/" + stem + ".cpp", from_template("kernel.cpp", blanks)});
  files.push_back({"op_kernel/" + stem + "_tiling.h", from_template("tiling.h", blanks)});
  return files;
}

}  // namespace tilecast::starter
