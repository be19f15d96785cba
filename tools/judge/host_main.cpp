// The child process of a Submission. It is built beforehand, so that only the submission itself is
// left to compile. Its arguments are the submission's library or folder, a file for profiles, and
// one for findings.
#include <dlfcn.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "sim/device/machine/device.h"
#include "tools/judge/host.h"
#include "tools/judge/wire.h"

namespace tilecast::judge {
namespace {

namespace sim = tilecast_sim;

Callee load_library(const char* library) {
  void* handle = dlopen(library, RTLD_NOW);
  const auto entry =
      reinterpret_cast<Entry>(handle != nullptr ? dlsym(handle, kEntryName) : nullptr);
  if (entry == nullptr) throw std::runtime_error(dlerror());
  return callee_of(entry);
}

void tell(char byte) {
  if (write(kSocket, &byte, 1) != 1) std::_Exit(0);
}

/// A project's first turn answers an Interface with a Definition.
Callee load_project(const char* folder) {
  char turn = 0;
  if (read(kSocket, &turn, 1) != 1) std::_Exit(0);
  Callee callee;
  Definition definition;
  try {
    const ProjectCall call(folder, load_message<Interface>(kMessageFile));
    definition.columns = call.columns();
    definition.sources = call.sources();
    callee = callee_of(call);
    definition.chip = sim::settings_from_environment().chip->name;
  } catch (const std::invalid_argument& mismatch) {
    definition.mismatch = mismatch.what();
  } catch (const sim::project::CannotBuild& trouble) {
    definition.mismatch = trouble.what();
  } catch (const sim::project::BuildError&) {
    std::_Exit(1);
  }
  sim::project::Project::watch_builds([](bool starts) { tell(starts ? kBuilding : kBuilt); });
  store_message(kMessageFile, definition);
  tell(0);
  return callee;
}

/// Points each tensor of the case to its place in the file that the judge shares.
Mapping map_tensors(Case& c) {
  const std::uint64_t bytes = size_of_file(kTensorFile);
  Mapping file = map_memory(bytes, PROT_READ | PROT_WRITE, MAP_SHARED, kTensorFile);
  if (bytes != 0 && !file) throw_errno("cannot map the tensors");
  char* next = file.get();
  for (std::vector<Tensor>* tensors : {&c.inputs, &c.outputs}) {
    for (Tensor& tensor : *tensors) tensor.data = std::exchange(next, next + tensor.bytes);
  }
  return file;
}

void serve(const char* library, const std::string& profile_file, const std::string& findings_file) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGFPE, SIG_DFL);  // So that we name a bad division, even under a sanitizer.
  prepare_host();
  const Callee callee =
      std::filesystem::is_directory(library) ? load_project(library) : load_library(library);

  for (char turn = 0; read(kSocket, &turn, 1) == 1;) {
    auto c = load_message<Case>(kMessageFile);
    const Mapping tensors = map_tensors(c);
    store_message(kMessageFile, run_case(callee, c, profile_file, findings_file));
    if (write(kSocket, &turn, 1) != 1) return;
  }
}

}  // namespace
}  // namespace tilecast::judge

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw std::invalid_argument("this program is only for tilecast to run");
    tilecast::judge::serve(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "uncaught exception: %s\n", error.what());
    std::_Exit(1);  // The device may still have listeners that are gone.
  }
}
