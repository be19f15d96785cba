#include "sim/toolchain/project/project.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/project/kernel_settings.h"

namespace tilecast_sim::project {
namespace {

void (*build_watcher)(bool) = [](bool /*is_building*/) {};

void* load_library(const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw CannotBuild(dlerror());
  return library;
}

std::string builder_program() {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&builder_program), &info);
  return std::filesystem::canonical(info.dli_fname).parent_path().parent_path() /
         "libexec/project-builder";
}

}  // namespace

std::vector<opdef::Operator> load_host(const std::string& library) {
  const std::vector<std::string> known = opdef::operator_types();
  load_library(library);
  std::vector<opdef::Operator> operators;
  for (const std::string& type : opdef::operator_types()) {
    if (std::ranges::count(known, type) == 0) operators.push_back(opdef::describe(type));
  }
  if (operators.empty()) throw opdef::Error("op_host/ defines no new operator with OP_ADD");
  return operators;
}

Project& Project::open(const std::vector<std::string>& words) {
  // Never destroyed, since the program's own destructors may still call an operator.
  static auto& projects = *new std::map<std::vector<std::string>, Project>;
  const auto found = projects.find(words);
  return (found != projects.end() ? found : projects.emplace(words, Project(words)).first)->second;
}

void Project::watch_builds(void (*watcher)(bool)) { build_watcher = watcher; }

Project::Project(std::vector<std::string> words) : words_(std::move(words)) {
  std::istringstream parts(build({"host"}, "the host code"));
  std::string library;
  std::getline(parts, library, '\0');
  for (std::string source; std::getline(parts, source, '\0');) host_sources_.push_back(source);
  operators_ = load_host(library);
}

std::string Project::build(std::vector<std::string> request, const std::string& what) const {
  try {
    tilecast::TemporaryFolder folder;
    const std::string result = folder.file("result");
    request.insert(request.begin(), {builder_program(), result});
    request.insert(request.end(), words_.begin(), words_.end());
    build_watcher(true);
    driver::run(request, false);
    build_watcher(false);
    return tilecast::read_file(result);
  } catch (const driver::CommandFailed&) {
    throw BuildError(what + " does not build");
  } catch (const std::runtime_error& trouble) {
    throw CannotBuild(trouble.what());
  }
}

std::vector<std::string> Project::sources(const opdef::Operator& op) const {
  std::vector<std::string> files = host_sources_;
  if (const auto kernel = kernel_entry(Layout(words_[0], *op.architecture), op.kernel_file))
    files.push_back(*kernel);
  return files;
}

const opdef::Operator& Project::find(const std::string& type) const {
  const auto found = std::ranges::find(operators_, type, &opdef::Operator::type);
  if (found == operators_.end()) {
    throw opdef::Error(fmt::format("'{}' defines no operator {}", words_[0], type));
  }
  return *found;
}

const Kernel& Project::kernel(const opdef::Operator& op, std::size_t column, std::uint64_t key,
                              std::uint64_t absent) {
  const std::tuple variant(op.type, column, key, absent);
  if (const auto found = kernels_.find(variant); found != kernels_.end()) return found->second;
  if (const auto found = unbuildable_.find(variant); found != unbuildable_.end()) {
    throw BuildError(found->second);
  }
  void* library = nullptr;
  try {
    library = load_library(build(
        {"kernel", op.type, std::to_string(column), std::to_string(key), std::to_string(absent)},
        fmt::format("the kernel for dtype column {} and tiling key {}", column, key)));
  } catch (const BuildError& error) {
    unbuildable_.emplace(variant, error);
    throw;
  }
  const auto ask = [&](const char* name) {
    return reinterpret_cast<KernelQuestion>(dlsym(library, name))();
  };
  Kernel kernel{nullptr, ask(kKernelHasAutoSync),
                *static_cast<const std::uint32_t*>(dlsym(library, kKernelReleasedUb))};
  if (ask(kKernelHasKey))
    kernel.entry = reinterpret_cast<KernelEntry>(dlsym(library, kKernelEntry));
  return kernels_[variant] = kernel;
}

}  // namespace tilecast_sim::project
