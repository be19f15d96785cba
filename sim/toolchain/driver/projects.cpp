#include "sim/toolchain/driver/projects.h"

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
  for (const std::string& project : options.projects) {
    const std::string file = temporary.file("result");
    Words command = {toolkit_folder() + "/libexec/project-builder", file, "api",
                     std::to_string(sources.size())};
    command.insert(command.end(), sources.begin(), sources.end());
    command.push_back(project);
    command.insert(command.end(), flags.begin(), flags.end());
    run(command, options.verbose);
    const std::string result = tilecast::read_file(file);
    const std::size_t end = result.find('\0');
    options.preprocessor.insert(options.preprocessor.begin(), {"-I", result.substr(0, end)});
    options.inputs.push_back({result.substr(end + 1), Language::linker});
  }
  if (options.goal < Goal::static_library) {
    options.inputs.push_back({"-ltilecast_project", Language::linker});
  }
  return options;
}

}  // namespace tilecast_sim::driver
