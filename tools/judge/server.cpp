#include "tools/judge/server.h"

#include <sys/socket.h>

#include <array>

namespace tilecast::judge {

ProcessOptions contained(const std::string& temporary_folder) {
  ProcessOptions options = {.output = ProcessOptions::Output::captured, .is_isolated = true};
  options.most_output_bytes = 1 << 20;
  // The judge weighs warnings itself, so that one never keeps the values from being checked.
  options.variables = {"TILECAST_SIM_STRICT="};
  if (!temporary_folder.empty()) options.variables.push_back("TMPDIR=" + temporary_folder);
  return options;
}

Server::Server(std::vector<std::string> command, int messages, int tensors,
               const std::string& temporary_folder) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot make a socket pair");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  ProcessOptions options = contained(temporary_folder);
  options.descriptors = {theirs.get(), messages, tensors};
  process_ = std::make_unique<Process>(std::move(command), options);
}

void Server::give_turn() const {
  const char turn = 0;
  send(socket_.get(), &turn, 1, MSG_NOSIGNAL);  // If the child has died, the wait says so.
}

std::optional<Failure> Server::await(const Limits& limits, char& turn) {
  const auto start = Process::Clock::now();
  if (const auto ending = process_->wait_for(socket_.get(), limits, start)) {
    return failure_of(*ending);
  }
  if (recv(socket_.get(), &turn, 1, 0) != 1) return failure_of(process_->wait(limits, start));
  return std::nullopt;
}

}  // namespace tilecast::judge
