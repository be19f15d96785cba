#include "api/export/kernel_file.h"

#include <fmt/core.h>

#include <cctype>
#include <span>

#include "api/export/sources.h"

namespace tilecast {
namespace {

constexpr std::string_view kPreface = R"(// {name}: {formula}
//
// For Atlas A2/A3, exported from tilecast {version} (Apache License 2.0). It takes any shapes that
// broadcast, and every type of CANNJudge's, in one launch. Start reading from `run_kernel`, at the end.
)";

constexpr std::string_view kEntry = R"(
// ---- The entry ----

extern "C" void run_kernel(
{parameters}    GM_ADDR out, const TensorGroupInfo& out_info,
    int64_t availableCoreNum, aclrtStream stream{attributes}) {{
  tilecast::ascend::run_judged<tilecast::ops::{type}>(
      {{{{(void*)out, out_info.tensors[0]}}{tensors}}},
      {{{factors}}}, availableCoreNum, stream);
}}
)";

std::string entry(const Signature& signature) {
  std::string parameters;
  std::string tensors;
  for (const Parameter& input : std::span(signature.inputs, signature.input_count())) {
    parameters += fmt::format("    GM_ADDR {0}, const TensorGroupInfo& {0}_info,\n", input.name);
    tensors += fmt::format(",\n       {{(void*){0}, {0}_info.tensors[0]}}", input.name);
  }
  // The contest's Add has no attributes.
  const bool has_attributes = std::string_view(signature.name) != "add";
  std::string attributes;
  std::string factors;
  for (const char* factor : std::span(signature.factors, signature.factor_count())) {
    if (has_attributes) attributes += fmt::format(", float {}", factor);
    factors += fmt::format("{}{}", factors.empty() ? "" : ", ", has_attributes ? factor : "1.0F");
  }
  return fmt::format(kEntry, fmt::arg("parameters", parameters), fmt::arg("attributes", attributes),
                     fmt::arg("type", type_name(signature)), fmt::arg("tensors", tensors),
                     fmt::arg("factors", factors));
}

}  // namespace

std::string type_name(const Signature& signature) {
  std::string name;
  bool starts_word = true;
  for (const char letter : std::string_view(signature.name)) {
    if (letter != '_') name += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return name;
}

std::string kernel_file(const Signature& signature) {
  Amalgam sources;
  sources.add(fmt::format("ops/{}.h", signature.name));
  sources.add("ascend/shipped/cannjudge.asc");
  return fmt::format(kPreface, fmt::arg("name", signature.name),
                     fmt::arg("formula", signature.formula),
                     fmt::arg("version", TILECAST_VERSION)) +
         sources.text() + entry(signature);
}

}  // namespace tilecast
