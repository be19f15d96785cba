#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "api/starter/compute.h"
#include "api/starter/files.h"
#include "api/starter/kernel_code.h"

namespace tilecast::starter {
namespace {

/// CANNJudge's number for each DType.
constexpr std::array kContestNumbers = {0, 1, 2, -1, 3, 7, 4, 5, 6, 11};

std::string entry_heading(const Starter& starter) {
  std::vector<std::string> parameters;
  for (std::size_t i = 0; i < starter.tensors.size(); ++i) {
    const std::string& name = starter.tensors[i];
    parameters.push_back(fmt::format("GM_ADDR {}, const TensorGroupInfo&{}", name,
                                     i < starter.inputs() ? " " + name + "Info" : ""));
  }
  parameters.emplace_back("int64_t cores, aclrtStream stream");
  for (const std::string& name : starter.attributes) parameters.push_back("float " + name);
  return wrapped_list("extern \"C\" void run_kernel(", parameters, ") {\n");
}

std::string launch(const Starter& starter, const Types& types, std::string_view indent) {
  std::vector<std::string_view> classes;
  for (const std::size_t i : varying_tensors(starter)) classes.push_back(cpp_type(types[i]));
  std::vector<std::string> arguments = starter.tensors;
  arguments.emplace_back("tiling");
  const std::string chosen = classes.empty() ? "" : fmt::format("<{}>", fmt::join(classes, ", "));
  return wrapped_list(
      fmt::format("{}{}_kernel{}<<<cores, nullptr, stream>>>(", indent, starter.name, chosen),
      arguments, ");\n");
}

std::string launches(const Starter& starter) {
  if (starter.columns.size() == 1) return launch(starter, starter.columns[0].types, "  ");
  std::string text;
  for (const auto& [types, routine] : starter.columns) {
    std::vector<std::string> tests;
    std::vector<std::string_view> names;
    for (const std::size_t i : telling_inputs(starter)) {
      tests.push_back(fmt::format("{}Info.tensors[0].dtype == {}", starter.tensors[i],
                                  kContestNumbers.at(index_of(types[i]))));
      names.push_back(name_of(types[i]));
    }
    text += fmt::format("  {}if ({}) {{  // {}\n{}", text.empty() ? "" : "} else ",
                        fmt::join(tests, " && "), fmt::join(names, ", "),
                        launch(starter, types, "    "));
  }
  return text + "  }\n";
}

}  // namespace

std::string single_file(const Starter& starter) {
  Blanks blanks = kernel_blanks(starter, "__global__ __vector__ void " + starter.name + "_kernel");
  std::vector<std::string> sizes(starter.inputs());
  for (std::size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = "SizesOf(" + starter.tensors[i] + "Info)";
  blanks["entry"] = entry_heading(starter);
  blanks["find_shape"] = find_shape(starter, sizes);
  if (starter.broadcasts())
    blanks["find_shape"] += "  if (shape.size() > kMaxRank) std::abort();\n";
  blanks["fill_tiling"] = fill_tiling(starter, starter.attributes);
  blanks["launches"] = launches(starter);
  return from_template("kernel.asc", blanks);
}

}  // namespace tilecast::starter
