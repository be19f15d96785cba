#include "api/export/kernel_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "api/export/blueprint.h"
#include "api/export/sources.h"
#include "base/letters.h"

namespace tilecast {
namespace {

constexpr std::string_view kPreface = R"({formula}//
// For {products}, exported from tilecast {version} (Apache License 2.0). It takes any shapes that
// broadcast, in one launch. The formula's own code comes first, and `run_kernel` is at the end.
// Types: {types}
)";

constexpr std::string_view kKernel = R"(using KernelTiling = {tiling};

template <int Kernel>
__global__ __vector__ void formula_kernel({parameters}KernelTiling tiling) {{
  GM_ADDR const operands[] = {{{operands}}};
  AscendC::TPipe pipe;
  Tile<KernelTiling> tile(pipe, tiling, operands);
  while (tile.next()) {{
{computes}    tile.store();
  }}
}}

template <int Kernel>
void launch(const KernelTiling& tiling, void* const* at, void* stream) {{
  formula_kernel<Kernel><<<tiling.outline.cores, nullptr, stream>>>({arguments}tiling);
}}
)";

constexpr std::string_view kHost = R"(#include <cmath>
#include <cstring>

namespace {{
{}
const Variant<KernelTiling> kVariants[] = {{
{}}};

}}  // namespace
)";

constexpr std::string_view kEntry = R"(
extern "C" void run_kernel(
{parameters}    int64_t availableCoreNum, aclrtStream stream{attributes}) {{
  const tilecast::ascend::JudgedTensor tensors[] = {{
{tensors}  }};
{values}  run_judged({scope}kVariants, {form}, tensors, {pointer}, availableCoreNum, stream);
}}
)";

std::string kernel_code(const Blueprint& blueprint) {
  std::string parameters;
  std::string arguments;
  std::vector<std::string> operands;
  for (int i = 0; i < blueprint.outputs + std::ssize(blueprint.tensors); ++i) {
    const int input = i - blueprint.outputs;
    operands.push_back(input < 0 ? fmt::format("out{}", i) : fmt::format("in{}", input));
    parameters += fmt::format("GM_ADDR {}, ", operands.back());
    // Only a cast of this kind may add an address space.
    arguments += fmt::format("(GM_ADDR)at[{}], ", i);
  }
  std::string computes;
  for (std::size_t i = 0; i < blueprint.kernels.size(); ++i) {
    computes += fmt::format("    if (Kernel == {}) {}(tile);\n", i, blueprint.kernels[i]);
  }
  return fmt::format(kKernel, fmt::arg("tiling", blueprint.tiling_type()),
                     fmt::arg("parameters", parameters), fmt::arg("arguments", arguments),
                     fmt::arg("operands", fmt::join(operands, ", ")),
                     fmt::arg("computes", computes));
}

/// The lists of CANNJudge's types that a variant serves. A named operator also takes a u8
/// condition, and unsigned integers, which wrap just as signed ones do.
std::vector<std::vector<std::string>> judged_types(const Blueprint& blueprint,
                                                   const Blueprint::Variant& variant) {
  std::vector<std::string> types;
  types.reserve(variant.types.size());
  for (const DType dtype : variant.types)
    types.push_back("k" + upper_case(std::string(name_of(dtype))));
  std::vector<std::vector<std::string>> lists = {types};
  if (blueprint.op == nullptr) return lists;
  const bool has_condition = blueprint.tensors[0].role == Role::condition;
  const DType dtype = variant.types[0];
  if (kind_of(dtype) == Kind::integer && size_of(dtype) > 1 &&
      std::ranges::count(variant.types, dtype) + int{has_condition} == std::ssize(types)) {
    std::ranges::replace(lists.emplace_back(types), types[0], "kU" + types[0].substr(2));
  }
  for (std::size_t i = 0, count = lists.size(); has_condition && i < count; ++i) {
    std::vector<std::string> other = lists[i];
    other[1] = other[1] == "kU8" ? "kBOOL" : "kU8";
    lists.push_back(other);
  }
  return lists;
}

std::string host_code(const Blueprint& blueprint) {
  std::string rows;
  for (const Blueprint::Variant& variant : blueprint.variants) {
    for (const std::vector<std::string>& types : judged_types(blueprint, variant)) {
      rows += fmt::format("    {{{}, {{{}}}, {}_recipe, {}, launch<{}>}},\n", variant.form,
                          fmt::join(types, ", "), blueprint.kernels[variant.kernel], variant.setter,
                          variant.kernel);
    }
  }
  return fmt::format(kHost, blueprint.host_code, rows);
}

/// An input's name gets a prefix, so that it is no keyword, no macro and no other name of ours.
std::string entry(const Blueprint& blueprint) {
  const std::string scope = fmt::format("tilecast::ascend::{}", blueprint.target.scope);
  std::string parameters;
  std::string tensors;
  const auto add = [&parameters](const std::string& data, const std::string& info, int trailing) {
    parameters += fmt::format("    GM_ADDR {}, const TensorGroupInfo& {},\n", data, info);
    return fmt::format("      {{(void*){}, {}, {}}},\n", data, info, trailing);
  };
  for (const Blueprint::Input& input : blueprint.tensors) {
    tensors += add("data_" + input.name, "info_" + input.name, trailing_axes(input.role));
  }
  std::string outputs;
  for (int i = 0; i < blueprint.outputs; ++i) {
    const std::string number = blueprint.outputs == 1 ? "" : std::to_string(i);
    outputs += add("out" + number, "out" + number + "_info", 0);
  }
  std::string attributes;
  std::vector<std::string> names;
  for (const Blueprint::Input& input : blueprint.attributes) {
    attributes += ", float " + names.emplace_back("value_" + input.name);
  }
  const std::string values =
      fmt::format("  const float attributes[] = {{{}}};\n", fmt::join(names, ", "));
  return fmt::format(
      kEntry, fmt::arg("parameters", parameters), fmt::arg("attributes", attributes),
      fmt::arg("tensors", outputs + tensors), fmt::arg("values", names.empty() ? "" : values),
      fmt::arg("form", blueprint.has_forms ? scope + "form_of(attributes)" : "0"),
      fmt::arg("scope", scope), fmt::arg("pointer", names.empty() ? "nullptr" : "attributes"));
}

std::string file_of(const Blueprint& blueprint) {
  const Target& target = blueprint.target;
  Amalgam sources;
  for (const std::string& header : blueprint.device_headers) sources.add(header);
  sources.add_code("The formula, on one tile", target.enclose(blueprint.device_code));
  sources.add(target.source("device/tile.h"));
  for (const std::string& header : blueprint.later_device_headers) sources.add(header);
  sources.add(target.source("tiler.h"));
  sources.add("ascend/shipped/cannjudge.asc");
  sources.add_code("The kernel", target.enclose(kernel_code(blueprint)));
  for (const std::string& header : blueprint.host_headers) sources.add(header);
  sources.add_code("The formula, as the host sees it", target.enclose(host_code(blueprint)));
  const std::string name =
      blueprint.op != nullptr ? fmt::format("{}: ", blueprint.op->signature.name) : "";
  return fmt::format(kPreface, fmt::arg("formula", as_comment(name + blueprint.formula)),
                     fmt::arg("products", blueprint.target.products),
                     fmt::arg("version", TILECAST_VERSION),
                     fmt::arg("types", blueprint.list_types())) +
         sources.text() + entry(blueprint);
}

}  // namespace

std::string kernel_file(const Callee& callee, const std::vector<std::string>& dtypes,
                        std::string_view chip) {
  return file_of(make_blueprint(callee, dtypes, target_for(chip), Packaging::file));
}

std::string kernel_file_for_call(const Callee& callee, std::span<const Operand> inputs,
                                 std::span<const DType> outputs, std::string_view chip) {
  return file_of(blueprint_for_call(callee, inputs, outputs, target_for(chip)));
}

}  // namespace tilecast
