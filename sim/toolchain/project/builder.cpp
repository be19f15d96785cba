#include "sim/toolchain/project/builder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>

#include "base/cache.h"
#include "base/files.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/driver/rules/check.h"
#include "sim/toolchain/driver/tokens.h"
#include "sim/toolchain/project/api_source.h"
#include "sim/toolchain/project/kernel_settings.h"
#include "sim/toolchain/project/kernel_source.h"

namespace tilecast_sim::project {
namespace {

Words joined(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// Running the compiler for its version would cost more than all the rest of a cached build.
std::string identity_of_program(const std::string& name) {
  const char* search = std::getenv("PATH");
  std::istringstream folders(name.find('/') == std::string::npos && search != nullptr ? search
                                                                                      : ".");
  std::string identity = name;
  // Every match counts, since the first may be a wrapper that leads to the next.
  for (std::string folder; std::getline(folders, folder, ':');) {
    const Path file = Path(folder) / name;
    if (access(file.c_str(), X_OK) != 0 || !is_regular_file(file)) continue;
    identity += " " + canonical(file).string() + " " + std::to_string(file_size(file)) + " " +
                std::to_string(last_write_time(file).time_since_epoch().count());
  }
  return identity;
}

Words tools_of(const Words& compiler) {
  Words tools;
  for (const std::string& word : compiler) tools.push_back(identity_of_program(word));
  tools.push_back(identity_of_program(driver::clang_for_rules()));
  for (const char* variable :
       {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX",
        "TILECAST_NO_DEVICE_RULES", "TILECAST_SIM_STRICT"}) {
    const char* value = std::getenv(variable);
    tools.emplace_back(value != nullptr ? value : "");
  }
  return tools;
}

/// Choosing unsets the variable, which our own compiler still needs to see.
Words chosen_compiler() {
  const Words compiler = driver::host_compiler();
  std::string command;
  for (const std::string& word : compiler) command += (command.empty() ? "" : " ") + word;
  setenv("TILECAST_CXX", command.c_str(), 1);
  return compiler;
}

/// A kernel that registers its tiling data may have plain structs with the names of the host's.
bool defines_again(const std::string& kernel, const opdef::TilingStructs& structs) {
  const driver::Tokens tokens(kernel);
  for (driver::Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "struct" || tokens[i + 2] != "{") continue;
    const auto is_named = [&](const auto& entry) { return entry.second == tokens[i + 1]; };
    if (structs.name == tokens[i + 1] || std::ranges::any_of(structs.by_key, is_named)) return true;
  }
  return false;
}

}  // namespace

Builder::Builder(const Words& project, const Architecture& architecture)
    : layout_(project.at(0), architecture),
      flags_(project.begin() + 1, project.end()),
      opbase_(layout_, flags_),
      toolkit_(driver::toolkit_folder()),
      compiler_(chosen_compiler()),
      cache_(tools_of(compiler_)) {}

Words Builder::with_flags(Words command, const Paths& includes) const {
  command = joined(command, flags_);
  for (const Path& folder : includes) command = joined(command, {"-I", folder});
  return command;
}

Words Builder::host_command() const {
  Words command =
      joined(compiler_, {"-std=c++17", "-O0", "-gdwarf-4", "-g1", "-fPIC", "-fvisibility=hidden",
                         "-c", "-isystem", toolkit_ / "include"});
  // opbase's templates count on <cstdint> to declare size_t, which only older libraries do.
  command = joined(command, {"-include", "cstddef", "-include", "cstdint"});
  // The vendor's builds also search these.
  for (const char* folder : {"include/exe_graph", "include/highlevel_api"})
    command = joined(command, {"-idirafter", toolkit_ / folder});
  return joined(command, opbase_.include_flags());
}

Built Builder::host_object(const Words& source) const {
  Words command = host_command();
  Paths includes = layout_.host_includes();
  // The vendor's builds search opbase before the repository, which has headers of the same names.
  if (opbase_.is_found()) {
    const auto common = std::ranges::find(includes, layout_.repository() / "common/inc");
    if (common != includes.end()) includes.insert(common, toolkit_ / "include/op_common");
  }
  for (const Path& folder : layout_.last_host_includes())
    command = joined(command, {"-idirafter", folder});
  return cache_.build(joined(with_flags(command, includes), source), ".o", true);
}

Built Builder::host() const {
  if (!opbase_.lack().empty()) throw std::invalid_argument(opbase_.lack());
  Words objects;
  Paths included;
  const auto add = [&](const Words& source) {
    const Built built = host_object(source);
    objects.push_back(built.file);
    included.insert(included.end(), built.inputs.begin(), built.inputs.end());
  };
  // What is borrowed may borrow in its turn.
  std::set<Path> compiled;
  for (Paths next = layout_.host_sources(); !next.empty();) {
    for (const Path& source : next) {
      if (compiled.insert(source).second) add({source});
    }
    next = layout_.borrowed_sources(included);
    std::erase_if(next, [&](const Path& source) { return compiled.contains(source); });
  }
  // Without the project's flags, so that all projects share these objects.
  for (const Path& source : opbase_.sources_for(included)) {
    objects.push_back(cache_.build(joined(host_command(), {source}), ".o", true).file);
    compiled.insert(source);
  }
  // The vendor reads template keys from the kernel, so host code need not include them.
  const Paths keys = layout_.template_key_headers();
  const auto is_key_header = [&](const Path& file) {
    return file.filename() == keys[0].filename();
  };
  if (keys.size() == 1 && std::ranges::none_of(included, is_key_header)) {
    const Path empty = cache_.folder_of({"keys.cpp", ""}) / "keys.cpp";
    add({empty, "-include", keys[0]});
  }
  const std::string libraries = toolkit_ / "lib64";
  const Words link = {"-shared", "-Wl,-z,defs", "-L",      libraries,    "-Xlinker",
                      "-rpath",  "-Xlinker",    libraries, "-lregister", "-ltilecast_sim"};
  return {cache_.build(joined(joined(compiler_, objects), link), ".so", false).file,
          {compiled.begin(), compiled.end()}};
}

Paths Builder::among_gathered_kernels() const {
  Words files = {"own/chip/empty", ""};
  for (const auto& [name, file] : layout_.gathered_kernel_files()) {
    files.insert(files.end(), {name, "#include \"" + file.string() + "\"\n"});
  }
  const Path own = cache_.folder_of(files) / "own";
  return {own, own / "chip"};
}

Words Builder::kernel_command(const std::string& type, const Path& source,
                              const KernelSource& around) const {
  const std::string compiler = toolkit_ / "bin/bisheng";
  const std::string toolkit =
      tilecast::digest_of({tilecast::read_file(compiler),
                           tilecast::read_file(toolkit_ / "lib64/libtilecast_sim_hooks.a")});
  const Path folder =
      cache_.folder_of({"before.h", around.before, "entry.asc", around.after, "toolkit", toolkit});
  Paths includes = layout_.kernel_includes();
  std::ranges::copy(among_gathered_kernels(), std::back_inserter(includes));
  const Words command = {compiler,
                         std::string("--npu-arch=") + layout_.architecture().name,
                         "-include",
                         folder / "before.h",
                         "-include",
                         source,
                         "-idirafter",
                         toolkit_ / "include/highlevel_api",
                         folder / "entry.asc"};
  return with_flags(joined(joined(command, opbase_.include_flags()), kernel_flags(layout_, type)),
                    includes);
}

Built Builder::preprocessed(const Path& source, opdef::Operator op, std::size_t column,
                            std::uint64_t key, const std::string& absence) const {
  op.template_keys = {};
  // A macro that is defined as itself survives preprocessing.
  const Words flags = {"-E", "-DREGISTER_TILING_DEFAULT=REGISTER_TILING_DEFAULT",
                       "-DREGISTER_TILING_FOR_TILINGKEY=REGISTER_TILING_FOR_TILINGKEY"};
  KernelSource around = kernel_source(op, column, key, "");
  around.before += absence;
  const Words command = kernel_command(op.type, source, around);
  return cache_.build(joined(command, flags), ".ii", true);
}

std::string Builder::without_absent_inputs(const opdef::Operator& op, std::uint64_t absent) const {
  if (absent == 0) return "";
  std::string sources;
  for (const auto& [name, file] : layout_.gathered_kernel_files())
    sources += tilecast::read_file(file);
  std::string text;
  for (std::size_t i = 0; absent != 0; ++i, absent >>= 1) {
    if ((absent & 1) != 0) text += without_dtype_of(op.inputs.at(i).name, sources);
  }
  return text;
}

Path Builder::kernel(opdef::Operator op, std::size_t column, std::uint64_t key,
                     std::uint64_t absent) const {
  const std::optional<Path> found = kernel_entry(layout_, op.kernel_file);
  if (!found) {
    throw opdef::Error("'" + (layout_.folder() / "op_kernel").string() + "' has no " +
                       op.kernel_file + ".cpp for " + layout_.architecture().products);
  }
  const Path& source = *found;
  const std::string absence = without_absent_inputs(op, absent);
  std::string text = tilecast::read_file(source);
  // One file often serves several chips, each with tiling structs and keys of its own. Host code
  // may have seen them all.
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  if (has("REGISTER_TILING_") && (has("#if") || !op.tiling_structs.source.empty())) {
    const Built ours = preprocessed(source, op, column, key, absence);
    text = tilecast::read_file(ours.file);
    if (layout_.template_key_headers().empty() &&
        std::ranges::none_of(ours.inputs, declares_template_keys))
      op.template_keys = {};
    if (defines_again(text, op.tiling_structs)) op.tiling_structs = {};
  }
  KernelSource around = kernel_source(op, column, key, text);
  around.before += absence;
  const Words command = kernel_command(op.type, source, around);
  const Words link = {"-shared", "-Wl,-z,defs", "-Wl,-Bsymbolic", "-fvisibility=hidden",
                      "--keep-remarks"};
  const Path library = cache_.build(joined(command, link), ".so", true).file;
  const Path remarks = driver::remarks_file(library);
  if (exists(remarks)) std::fputs(tilecast::read_file(remarks).c_str(), stderr);
  return library;
}

Words Builder::api(const std::vector<opdef::Operator>& operators, const std::string& prefix) const {
  Words files = {"api.cpp", api_definitions(operators, joined({layout_.folder()}, flags_), prefix)};
  std::map<std::string, std::string> headers;
  std::string all;
  for (const opdef::Operator& op : operators) {
    headers[api_header_name(op, prefix)] = api_header(op, prefix);
    all += "#include \"" + api_header_name(op, prefix) + "\"\n";
  }
  // A generated function may stand in for a hand-written one, whose header has another name.
  for (const Path& header : layout_.api_headers()) {
    if (header.filename().string().starts_with("aclnn_")) headers.emplace(header.filename(), all);
  }
  // Programs that began as tests of a built-in operator look in these folders.
  for (const std::string folder : {"", "aclnnop/", "aclnnop/level2/"}) {
    for (const auto& [name, text] : headers) files = joined(files, {folder + name, text});
  }
  const Path folder = cache_.folder_of(files);
  return {folder, host_object({folder / "api.cpp"}).file};
}

}  // namespace tilecast_sim::project
