// An operator project, loaded into this process. Its parts are compiled when they are first needed.
#pragma once

#include <map>
#include <tuple>

#include "sim/toolchain/project/kernel_source.h"

namespace tilecast_sim::project {

/// The compiler has printed why.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Nothing is known to be wrong with the code: this machine is at fault, or it is not clear which
/// files are meant.
class CannotBuild : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Kernel {
  KernelEntry entry = nullptr;  ///< Null if the source has no kernel for the key.
  bool auto_sync = true;
  std::uint32_t released_ub_bytes = 0;
};

/// Gives the operators that the library defines. Throws opdef::Error.
std::vector<opdef::Operator> load_host(const std::string& library);

/// Not for several threads at once. Throws BuildError, CannotBuild and opdef::Error.
class Project {
 public:
  /// `words` are the folder, and then flags for the preprocessor. It stays loaded for ever.
  static Project& open(const std::vector<std::string>& words);

  /// Told when a build starts and when it succeeds, for a caller that limits time.
  static void watch_builds(void (*watcher)(bool is_building));

  const std::vector<opdef::Operator>& operators() const { return operators_; }
  const opdef::Operator& find(const std::string& type) const;
  /// The host sources that were built, and the file of the kernel if it has one.
  std::vector<std::string> sources(const opdef::Operator& op) const;
  /// `absent` has a bit for each optional input that the call lacks.
  const Kernel& kernel(const opdef::Operator& op, std::size_t column, std::uint64_t key,
                       std::uint64_t absent);

 private:
  explicit Project(std::vector<std::string> words);
  std::string build(std::vector<std::string> request, const std::string& what) const;

  std::vector<std::string> words_;
  std::vector<std::string> host_sources_;
  std::vector<opdef::Operator> operators_;
  using Variant = std::tuple<std::string, std::size_t, std::uint64_t, std::uint64_t>;
  std::map<Variant, Kernel> kernels_;
  std::map<Variant, BuildError> unbuildable_;  ///< So that each is tried only once.
};

}  // namespace tilecast_sim::project
