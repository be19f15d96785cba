#include "sim/toolchain/project/kernel_source.h"

#include <fmt/core.h>

#include <map>

#include "acl/acl_base.h"
#include "base/letters.h"
#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::project {
namespace {

using driver::Tokens;
using tilecast::upper_case;

std::string cpp_type(opdef::Dtype dtype) {
  static const std::map<std::string, std::string> kTypes = {{"DT_FLOAT", "float"},
                                                            {"DT_FLOAT16", "half"},
                                                            {"DT_BF16", "bfloat16_t"},
                                                            {"DT_DOUBLE", "double"},
                                                            {"DT_BOOL", "bool"},
                                                            {"DT_INT4", "int4b_t"},
                                                            {"DT_INT8", "int8_t"},
                                                            {"DT_UINT8", "uint8_t"},
                                                            {"DT_INT16", "int16_t"},
                                                            {"DT_UINT16", "uint16_t"},
                                                            {"DT_INT32", "int32_t"},
                                                            {"DT_UINT32", "uint32_t"},
                                                            {"DT_INT64", "int64_t"},
                                                            {"DT_UINT64", "uint64_t"},
                                                            {"DT_UINT1", "uint8_t"},
                                                            {"DT_HIFLOAT8", "hifloat8_t"},
                                                            {"DT_FLOAT8_E5M2", "fp8_e5m2_t"},
                                                            {"DT_FLOAT8_E4M3FN", "fp8_e4m3fn_t"},
                                                            {"DT_FLOAT8_E8M0", "fp8_e8m0_t"},
                                                            {"DT_FLOAT4_E2M1", "fp4x2_e2m1_t"},
                                                            {"DT_FLOAT4_E1M2", "fp4x2_e1m2_t"}};
  // Atlas A2/A3 has no such types, so a kernel that uses these names defines them itself.
  if (dtype == ACL_COMPLEX32) return "complex32";
  if (dtype == ACL_COMPLEX64) return "complex64";
  const auto found = kTypes.find(opdef::dtype_name(dtype));
  return found != kTypes.end() ? found->second : "no_kernel_type_for_" + opdef::dtype_name(dtype);
}

std::string dtype_macros(const opdef::Operator& op, std::size_t column) {
  std::string text;
  for (const auto* parameters : {&op.inputs, &op.outputs}) {
    for (const opdef::Parameter& parameter : *parameters) {
      std::string name = upper_case(parameter.name);
      if (text.find(" DTYPE_" + name + " ") != std::string::npos) name += "_REF";
      const opdef::Dtype dtype = parameter.dtypes.at(column);
      text += fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n", name,
                          cpp_type(dtype), dtype);
      text += fmt::format("#ifndef FORMAT_{0}\n#define FORMAT_{0} {1}\n#endif\n", name,
                          parameter.formats.at(column));
    }
  }
  return text;
}

bool mentions(const Tokens& tokens, const std::string& name) {
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == name) return true;
  }
  return false;
}

/// The struct that GET_TILING_DATA declares. A registration counts wherever it stands in the file.
std::string tiling_type(const opdef::Operator& op, std::uint64_t key, const Tokens& tokens) {
  std::vector<std::string> defaults;
  std::string conditions;
  std::string closing;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].starts_with("REGISTER_TILING_") || tokens[i + 1] != "(") continue;
    const Tokens::Index end = tokens.partner(i + 1);
    if (end == Tokens::kNone || tokens.is_in_macro(i)) continue;
    if (tokens[i] == "REGISTER_TILING_DEFAULT") defaults.push_back(tokens.spell(i + 2, end));
    if (tokens[i] == "REGISTER_TILING_FOR_TILINGKEY" && tokens[i + 2].starts_with('"')) {
      conditions +=
          fmt::format("std::conditional_t<({}), {}, ",
                      tokens[i + 2].substr(1, tokens[i + 2].size() - 2), tokens.spell(i + 4, end));
      closing += ">";
    }
  }
  std::string type = defaults.size() == 1 ? defaults[0] : "RegisteredTilingData";
  if (defaults.empty()) {
    if (!op.tiling_structs.name.empty()) type = "::" + op.tiling_structs.name;
    for (const auto& [its_key, name] : op.tiling_structs.by_key) {
      // A kernel that names a key's struct expects the operator's from GET_TILING_DATA, even in
      // the branches of other keys. That is what the vendor builds for dynamic shapes.
      const bool keeps_default = !op.tiling_structs.name.empty() && mentions(tokens, name);
      if (its_key == key && !keeps_default) type = "::" + name;
    }
  }
  if (const opdef::TemplateKeys& keys = op.template_keys; !keys.structs.empty()) {
    const std::string& selected = keys.structs.at(keys.selection(key));
    if (!selected.empty()) type = selected;
  }
  return conditions + type + closing;
}

/// A host function that is left over from a direct call may use the runtime without its header.
/// The vendor's build of a project accepts that.
const char* runtime_header_for(const Tokens& tokens) {
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i].starts_with("aclrt")) return "\n#include \"acl/acl.h\"\n";
  }
  return "";
}

std::string template_arguments(const opdef::Operator& op, std::uint64_t key) {
  std::string text;
  const std::vector<std::uint64_t> values = op.template_keys.arguments(key);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_type =
        op.template_keys.parameters[i].kind == opdef::TemplateParameter::Kind::kDatatype;
    text += i == 0 ? "<" : ", ";
    text += is_type ? cpp_type(static_cast<opdef::Dtype>(values[i])) : std::to_string(values[i]);
  }
  return text + ">";
}

/// The namespaces around the entry, which is usually in none.
struct Scope {
  std::string qualifier;
  std::string opening;
  std::string closing;
};

Scope scope_of(const std::string& function, const Tokens& tokens) {
  Tokens::Index entry = 0;
  while (entry < tokens.size() && (tokens[entry] != "void" || tokens[entry + 1] != function))
    ++entry;
  Scope scope;
  for (Tokens::Index i = 0; i < entry; ++i) {
    if (tokens[i] != "namespace") continue;
    const bool has_name = tokens[i + 1] != "{";
    const Tokens::Index brace = i + (has_name ? 2 : 1);
    if (tokens[brace] != "{" || tokens.partner(brace) < entry) continue;
    if (has_name) scope.qualifier.append(tokens[i + 1]).append("::");
    scope.opening += tokens.spell(i, brace + 1);
    scope.closing += "}";
  }
  return scope;
}

bool tests_macro(const std::string& text, const std::string& macro) {
  const auto is_in_name = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
  };
  for (std::size_t at = 0; (at = text.find(macro, at)) != std::string::npos; at += macro.size()) {
    std::string_view before = std::string_view(text).substr(0, at);
    before = before.substr(0, before.find_last_not_of(" \t(") + 1);
    const bool is_tested =
        before.ends_with("ifdef") || before.ends_with("ifndef") || before.ends_with("defined");
    if (is_tested && !is_in_name(text[at + macro.size()])) return true;
  }
  return false;
}

constexpr const char* kBefore = R"(#define TILING_KEY_VAR {}UL
#define TILECAST_TILING_DATA {}
#include "tilecast_sim/project_kernel.h"
{}{})";

/// A project may declare template keys and yet have a plain entry, perhaps only under some #if. So
/// the compiler chooses. The first line makes the name a template's in either case.
constexpr const char* kTemplateCall =
    R"({opening}template <class, class Never> void {name}(Never);{closing}
template <class... A>
__host_aicore__ static auto tilecast_call(int, A... a) -> decltype(::{function}{arguments}(a...), std::true_type()) {{
  return ::{function}{arguments}(a...), std::true_type();
}}
)";

/// The vendor adds the size of the system's part even to a null workspace, and many kernels do
/// nothing if theirs is null.
constexpr const char* kAfter = R"(#include "kernel_operator.h"
{template_call}template <class... A>
__host_aicore__ static std::false_type tilecast_call(long, A... a) {{
#line 1 "the call that the definition of {type} gives"
  return ::{function}(a...), std::false_type();
}}
__host_aicore__ static auto tilecast_start(uint8_t* const* tilecast_addresses) {{
  GM_ADDR const* tilecast_arguments = (GM_ADDR const*)tilecast_addresses;
  ::AscendC::SetSysWorkspaceForce(tilecast_arguments[{workspace}]);
  GM_ADDR tilecast_workspace = ::AscendC::GetUserWorkspace(tilecast_arguments[{workspace}]);
  if (tilecast_workspace == nullptr) tilecast_workspace = (GM_ADDR)::AscendC::RESERVED_WORKSPACE;
  return tilecast_call(0, {tensors}tilecast_workspace, tilecast_arguments[{workspace} + 1]);
}}
#pragma GCC visibility push(default)
extern "C" bool {has_key}() {{
  using ::tilecast_sim::NamedKey;
  if (decltype(tilecast_start(nullptr))::value) return true;
  return NamedKey::any() ? NamedKey::ours() : TILING_KEY_VAR == 0;
}}
extern "C" bool {has_auto_sync}() {{ return ::tilecast_sim::kLaunchWithAutoSync; }}
extern "C" const uint32_t {released_ub} = TILECAST_SIM_RELEASED_UB_BYTES;
extern "C" void {entry}(uint8_t* const* tilecast_arguments) {{ tilecast_start(tilecast_arguments); }}
#pragma GCC visibility pop
)";

std::string template_call(const opdef::Operator& op, std::uint64_t key, const Scope& scope) {
  if (op.template_keys.parameters.empty()) return "";
  return fmt::format(kTemplateCall, fmt::arg("opening", scope.opening),
                     fmt::arg("closing", scope.closing), fmt::arg("name", op.kernel_function),
                     fmt::arg("function", scope.qualifier + op.kernel_function),
                     fmt::arg("arguments", template_arguments(op, key)));
}

}  // namespace

KernelSource kernel_source(const opdef::Operator& op, std::size_t column, std::uint64_t key,
                           const std::string& text) {
  const std::size_t count =
      op.inputs.size() + op.outputs.size() + (op.kernel_writes_shapes ? 1 : 0);
  std::string tensors;
  for (std::size_t i = 0; i < count; ++i) tensors += fmt::format("tilecast_arguments[{}], ", i);
  const Tokens tokens(text);
  const Scope scope = scope_of(op.kernel_function, tokens);
  return {fmt::format(kBefore, key, tiling_type(op, key, tokens), dtype_macros(op, column),
                      op.tiling_structs.source + runtime_header_for(tokens)),
          fmt::format(
              kAfter, fmt::arg("template_call", template_call(op, key, scope)),
              fmt::arg("has_key", kKernelHasKey), fmt::arg("has_auto_sync", kKernelHasAutoSync),
              fmt::arg("released_ub", kKernelReleasedUb), fmt::arg("entry", kKernelEntry),
              fmt::arg("workspace", count), fmt::arg("type", op.type), fmt::arg("tensors", tensors),
              fmt::arg("function", scope.qualifier + op.kernel_function))};
}

std::string without_dtype_of(const std::string& input, const std::string& sources) {
  const std::string macro = "DTYPE_" + upper_case(input);
  if (!tests_macro(sources, macro) && !tests_macro(sources, "ORIG_" + macro)) return "";
  return fmt::format("\n#undef {0}\n#undef ORIG_{0}\n", macro);
}

}  // namespace tilecast_sim::project
