// The thing under test.
#pragma once

#include "sim/device/machine/settings.h"
#include "tools/judge/problem.h"
#include "tools/judge/server.h"

namespace tilecast::judge {

class Subject {
 public:
  virtual ~Subject() = default;

  /// Its failure is set if it could not be built.
  virtual const CaseResult& compilation() const = 0;

  /// The case's outputs have the reference's shapes and types. A subject
  /// whose tiling function fails returns a Failure of that kind. Failures of one kind count as one
  /// cause, so their messages may name shapes.
  virtual CaseResult run(const Case& c, const Limits& limits) = 0;

  /// The next case gets a new process.
  virtual void restart() = 0;

  /// Narrows the problem: a column that it does not take gets no cases.
  virtual bool takes(const Column& /*column*/) const { return true; }

  virtual const tilecast_sim::Chip& chip() const {
    return *tilecast_sim::settings_from_environment().chip;
  }

  /// The one file, or the sources that were chosen from a project.
  virtual std::vector<std::string> built() const { return {}; }

  /// The files to search for banned words.
  virtual std::vector<std::string> sources() const = 0;
};

}  // namespace tilecast::judge
