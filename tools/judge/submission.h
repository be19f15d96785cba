// Compiles a CANNJudge `kernel.asc` once, and runs cases on it in a child process. That contains
// accidents; it is no security sandbox.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "sim/arch/chip.h"
#include "tilecast/dtype.h"
#include "tools/judge/case.h"
#include "tools/judge/project.h"
#include "tools/judge/server.h"

namespace tilecast::judge {

/// Sets TILECAST_SIM_CHIP, which every process that we start reads too. Throws ValueError.
void choose_chip(const std::string& name);

/// Throws TypeError for f64, which the contest lacks.
ContestType contest_type(DType dtype);

/// The bytes of a program with debug information, to which a KeptCase is yet to be added. `source`
/// is empty for a project. Throws std::runtime_error with the compiler's words.
std::string build_program(const std::string& source, const Interface& interface,
                          const std::string& toolkit, const tilecast_sim::Chip& chip);

/// What the submission does wrong comes back as a value. Exceptions are for an unreadable source, a
/// case that does not fit the interface, and a system that refuses. The child lives no longer than
/// the thread that calls `run`.
class Submission {
 public:
  /// `source` may also be the folder of an operator project. `toolkit` is the folder that holds
  /// bin/bisheng.
  Submission(const std::string& source, Interface interface, std::string toolkit,
             std::chrono::milliseconds compile_time = std::chrono::minutes(5));

  /// Its failure is set if the source did not compile, and then `run` gives the same.
  const CaseResult& compilation() const { return compilation_; }

  bool is_project() const { return !project_.empty(); }
  /// A project's dtypes, for the interface's inputs and then its outputs.
  const std::vector<std::vector<ContestType>>& columns() const { return definition_.columns; }
  const std::vector<std::string>& built() const { return definition_.sources; }

  /// That of TILECAST_SIM_CHIP, else the first that a project is for, else the default.
  const tilecast_sim::Chip& chip() const;

  /// Cases share a process until one fails. The limits apply to each.
  CaseResult run(const Case& c, const Limits& limits);

  /// The next case gets a new process.
  void restart() { host_.reset(); }

 private:
  void compile(const std::string& source, std::chrono::milliseconds time);
  void check(const Case& c) const;
  void open_project();
  void start_host();
  std::optional<Failure> await_host(const Limits& limits);

  Interface interface_;
  std::string toolkit_;
  std::chrono::milliseconds compile_time_;
  std::string project_;
  Definition definition_;
  TemporaryFolder folder_;
  CaseResult compilation_;
  Descriptor messages_ = memory_file();
  Descriptor tensors_ = memory_file();
  std::optional<Server> host_;
};

}  // namespace tilecast::judge
