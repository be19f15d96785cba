// Our own kernels in their exported form, which is the form whose time we quote.
#pragma once

#include <memory>

#include "tools/judge/problem.h"
#include "tools/judge/submission.h"

namespace tilecast::judge {

/// The text of an export, as a file that stays in the build cache for people to open.
class OwnKernel {
 public:
  /// Throws std::runtime_error or std::invalid_argument, saying why this machine cannot build it.
  OwnKernel(const std::string& text, Interface interface, const std::string& toolkit);

  const std::string& path() const { return path_; }
  Submission& submission() { return submission_; }

 private:
  std::string path_;
  Submission submission_;
};

/// Gives the modelled microseconds of our kernel on a case, if we have one for these columns. It is
/// built at the first call.
std::function<std::optional<double>(Case)> own_timer(const Problem& problem,
                                                     std::vector<Column> columns, std::string chip,
                                                     std::string toolkit, Limits limits);

}  // namespace tilecast::judge
