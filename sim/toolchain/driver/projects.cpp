#include "sim/toolchain/driver/projects.h"

#include <sstream>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "sim/toolchain/driver/host.h"

namespace tilecast_sim::driver {
namespace {

/// Kernels are compiled when the program runs, perhaps in another folder.
Words flags_for_projects(const Words& flags) {
  Words kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if (flag == "-I" || flag == "-isystem" || flag == "-iquote" || flag == "-idirafter") {
      kept.insert(kept.end(), {flag, absolute_path(flags[++i])});
    } else if (flag == "-D" || flag == "-U") {
      kept.insert(kept.end(), {flag, flags[++i]});
    } else if (flag.ends_with("TILECAST_SIM_NO_AUTO_SYNC")) {
      kept.push_back(flag);
    }
  }
  return kept;
}

}  // namespace

Options with_projects_built(Options options) {
  if (options.projects.empty()) return options;
  Words flags = flags_for_projects(options.preprocessor);
  Words sources;
  for (const Input& input : options.inputs) {
    if (input.language != Language::linker) sources.push_back(input.text);
  }
  // These flags also reach the host's compiler, so the choice travels as a macro.
  if (!options.check_device_rules) flags.emplace_back("-DTILECAST_NO_DEVICE_RULES");
  tilecast::TemporaryFolder temporary;
  int layers = 0;
  for (const std::string& project : options.projects) {
    const std::string file = temporary.file("result");
    Words command = {toolkit_folder() + "/libexec/project-builder", file, "api",
                     std::to_string(sources.size())};
    command.insert(command.end(), sources.begin(), sources.end());
    command.push_back(project);
    command.insert(command.end(), flags.begin(), flags.end());
    run(command, options.verbose);
    std::istringstream parts(tilecast::read_file(file));
    std::string headers;
    std::string object;
    std::getline(std::getline(parts, headers, '\0'), object, '\0');
    options.preprocessor.insert(options.preprocessor.begin(), {"-I", headers});
    options.inputs.push_back({object, Language::linker});
    if (std::string layer; std::getline(parts, layer, '\0')) {
      options.preprocessor.insert(options.preprocessor.begin(), {"-I", layer});
      ++layers;
    }
  }
  if (options.goal < Goal::static_library) {
    options.inputs.push_back({"-ltilecast_project", Language::linker});
    // A layer names no symbol of this library, which offers its stand-ins when it is loaded.
    if (layers > 0) {
      options.inputs.push_back(
          {"-Wl,--push-state,--no-as-needed,-ltilecast_opapi,--pop-state", Language::linker});
    }
    // Each layer brings the l0op functions that it uses, and two may use the same.
    if (layers > 1) options.inputs.push_back({"-Wl,--allow-multiple-definition", Language::linker});
  }
  return options;
}

}  // namespace tilecast_sim::driver
