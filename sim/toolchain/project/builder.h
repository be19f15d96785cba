// Compiles the parts of a project. Only the program libexec/project-builder uses this.
#pragma once

#include "sim/host/opdef/operator.h"
#include "sim/toolchain/project/cache.h"
#include "sim/toolchain/project/kernel_source.h"
#include "sim/toolchain/project/opbase.h"

namespace tilecast_sim::project {

/// What does not compile throws driver::CommandFailed.
class Builder {
 public:
  /// `project` is the folder, and then flags for the preprocessor.
  Builder(const Words& project, const Architecture& architecture);

  const Layout& layout() const { return layout_; }

  const Opbase& opbase() const { return opbase_; }

  /// These two give a shared library. The inputs of the first are only its sources. `absent`
  /// has a bit for each input.
  Built host() const;
  Path kernel(opdef::Operator op, std::size_t column, std::uint64_t key,
              std::uint64_t absent) const;

  /// The folder of the generated headers, and the object file of their functions.
  Words api(const std::vector<opdef::Operator>& operators,
            const std::string& prefix = "aclnn") const;
  /// The same with the hand-written layer in front, and then the folder of the layer's headers.
  /// `operators` is empty if the project has no kernel for a simulated chip.
  Words layer(const std::vector<opdef::Operator>& operators) const;

 private:
  /// Throws if `object` needs a function that the toolkit lacks.
  void check_links(const Path& object) const;
  Words host_command() const;
  Built host_object(const Words& source) const;
  /// Include folders from which "../other/file.h" leads to that operator's kernel file.
  Paths among_gathered_kernels() const;
  std::string without_absent_inputs(const opdef::Operator& op, std::uint64_t absent) const;
  Built preprocessed(const Path& source, opdef::Operator op, std::size_t column, std::uint64_t key,
                     const std::string& absence) const;
  /// Lacks the flags that say what to make.
  Words kernel_command(const std::string& type, const Path& source,
                       const KernelSource& around) const;
  Words with_flags(Words command, const Paths& includes) const;

  Layout layout_;
  Words flags_;
  Opbase opbase_;
  Path toolkit_;
  Words compiler_;
  Cache cache_;
};

}  // namespace tilecast_sim::project
