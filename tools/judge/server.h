// A child that serves the judge: a submission's host, or a problem's Python.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/process.h"
#include "tools/judge/case.h"

namespace tilecast::judge {

using Limits = ProcessLimits;

inline Failure failure_of(const Ending& ending) {
  Failure failure = {Failure::Kind::crash, ending.message};
  if (ending.kind == Ending::Kind::time_limit) failure.kind = Failure::Kind::time_limit;
  if (ending.kind == Ending::Kind::memory_limit) failure.kind = Failure::Kind::memory_limit;
  return failure;
}

/// For a child whose output goes in a report, and which may have to be killed.
ProcessOptions contained(const std::string& temporary_folder);

/// It and the judge take turns, and pass one byte over a socket to end each.
class Server {
 public:
  /// The child has the socket, `messages` and `tensors` as its descriptors 3, 4 and 5.
  Server(std::vector<std::string> command, int messages, int tensors,
         const std::string& temporary_folder = "");

  void give_turn() const;

  /// Waits for its next byte, and puts that in `turn`. Any ending is a failure.
  std::optional<Failure> await(const Limits& limits, char& turn);

  std::string take_output() { return process_->take_output(); }

 private:
  Descriptor socket_;
  std::unique_ptr<Process> process_;
};

}  // namespace tilecast::judge
