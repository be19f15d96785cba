#include "sim/toolchain/driver/kernel_library.h"

#include <set>

#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {
namespace {

using Index = Tokens::Index;

struct KernelParameter {
  std::string type;
  std::string name;  ///< Empty if it has none.
  bool is_pointer = false;
};

struct KernelDefinition {
  std::string name;
  std::vector<KernelParameter> parameters;
  bool is_template = false;
};

bool is_cv_qualifier(std::string_view word) { return word == "const" || word == "volatile"; }

KernelParameter read_parameter(const Tokens& tokens, Index first, Index end) {
  std::vector<std::string_view> words;
  KernelParameter parameter;
  for (Index i = first; i < end && tokens[i] != "="; ++i) {
    parameter.is_pointer |= tokens[i] == "*";
    const bool is_noise = is_cv_qualifier(tokens[i]) || tokens[i].starts_with("__restrict") ||
                          tokens[i] == "struct" || tokens[i] == "&";
    if (tokens[i] == "__attribute__") {
      i = std::max(i, tokens.partner(i + 1));
    } else if (!is_noise) {
      words.push_back(tokens[i]);
    }
  }
  if (words.size() > 1 && words[words.size() - 2] != "::" && words.back() != "*" &&
      words.back() != ">") {
    parameter.name = words.back();
    words.pop_back();
  }
  for (const std::string_view word : words) {
    parameter.type.append(parameter.type.empty() ? "" : " ").append(word);
  }
  return parameter;
}

std::vector<KernelParameter> read_parameters(const Tokens& tokens, Index open, Index close) {
  std::vector<KernelParameter> parameters;
  if (close == open + 1 || tokens.spell(open + 1, close) == "void") return parameters;
  int angles = 0;
  for (Index first = open + 1, i = first; i <= close; ++i) {
    if (tokens.opens(i)) i = tokens.partner(i);
    angles += static_cast<int>(tokens[i] == "<") - static_cast<int>(tokens[i] == ">");
    if (i != close && (tokens[i] != "," || angles > 0)) continue;
    parameters.push_back(read_parameter(tokens, first, i));
    first = i + 1;
  }
  return parameters;
}

/// `body` follows the bracket that closes the parameters.
KernelDefinition read_kernel(const Tokens& tokens, Index body) {
  const Index open = tokens.partner(body - 1);
  KernelDefinition kernel = {std::string(tokens[open - 1]),
                             read_parameters(tokens, open, body - 1)};
  for (Index i = open; i >= 0 && tokens[i].find_first_of(";{}") != 0; --i) {
    kernel.is_template |= tokens[i] == "template";
  }
  return kernel;
}

std::set<std::string_view> defined_structs(const Tokens& tokens) {
  std::set<std::string_view> names;
  for (Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "struct" && (tokens[i + 2] == "{" || tokens[i + 2] == ":")) {
      names.insert(tokens[i + 1]);
    }
  }
  return names;
}

struct LaunchFunction {
  std::string declaration;
  std::string body;
};

/// The host passes any pointer as void*, and a struct by its address.
LaunchFunction launch_function(const KernelDefinition& kernel,
                               const std::set<std::string_view>& structs) {
  std::string parameters = "uint32_t blocks, void* stream";
  std::string arguments;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const KernelParameter& parameter = kernel.parameters[i];
    const std::string name = "argument" + std::to_string(i);
    if (i != 0) arguments += ", ";
    if (parameter.is_pointer) {
      parameters += ", void* " + name;
      arguments += "(" + parameter.type + ")" + name;
    } else if (structs.contains(parameter.type)) {
      parameters += ", struct " + parameter.type + "* " + name;
      arguments += "*" + name;
    } else {
      parameters += ", " + parameter.type + " " + name;
      arguments += name;
    }
  }
  return {"uint32_t aclrtlaunch_" + kernel.name + "(" + parameters + ")",
          "{ " + kernel.name + "<<<blocks, nullptr, stream>>>(" + arguments + "); return 0; }"};
}

std::string header_for(const LaunchFunction& function) {
  return "#pragma once\n\n"
         "#include \"acl/acl_base.h\"\n\n"
         "#ifndef ACLRT_LAUNCH_KERNEL\n"
         "#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n"
         "#endif\n\n"
         "extern \"C\" " +
         function.declaration + ";\n";
}

/// The kernel sees only the part of the workspace that follows the system's.
std::string workspace_prologue(const KernelDefinition& kernel, WorkspaceParameter workspace) {
  const std::vector<KernelParameter>& all = kernel.parameters;
  if (workspace == WorkspaceParameter::none || all.empty()) return "";
  const bool skips_tiling = workspace == WorkspaceParameter::before_last && all.size() > 1;
  const KernelParameter& parameter = all[all.size() - (skips_tiling ? 2 : 1)];
  if (!parameter.is_pointer || parameter.name.empty()) return "";
  const std::string& name = parameter.name;
  return " ::AscendC::SetSysWorkspaceForce(" + name + "); " + name +
         " = ::AscendC::GetUserWorkspace(" + name + ");";
}

}  // namespace

KernelLibrary as_kernel_library(std::string_view text, WorkspaceParameter workspace) {
  const std::string plain = without_bracket_qualifiers(text, "");
  const Tokens tokens(plain);
  const std::set<std::string_view> structs = defined_structs(tokens);
  KernelLibrary library;
  std::vector<Edit> edits;
  const auto insert_after = [&](Index i, const std::string& code) {
    edits.push_back({tokens.end_of(i), tokens.end_of(i), code});
  };
  for (Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "__global__") continue;
    const Index body = body_opening(tokens, i);
    if (tokens[body - 1] != ")" || tokens.partner(body) == Tokens::kNone) continue;
    const KernelDefinition kernel = read_kernel(tokens, body);
    insert_after(body, workspace_prologue(kernel, workspace));
    if (kernel.is_template) continue;
    const LaunchFunction function = launch_function(kernel, structs);
    const std::string file = "aclrtlaunch_" + kernel.name + ".h";
    if (!library.headers.emplace(file, header_for(function)).second) continue;
    // Weak, since several sources may include one inline kernel.
    insert_after(tokens.partner(body),
                 R"( extern "C" __attribute__((weak, visibility("default"))) )" +
                     function.declaration + function.body);
  }
  library.source = with_edits(plain, std::move(edits));
  return library;
}

}  // namespace tilecast_sim::driver
