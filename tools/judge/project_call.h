// Runs cases on an operator project, in the child process.
#pragma once

#include "sim/toolchain/project/plan.h"
#include "tools/judge/project.h"

namespace tilecast::judge {

class ProjectCall {
 public:
  /// Builds the host code. Throws std::invalid_argument if no operator there fits the interface.
  ProjectCall(const std::string& folder, Interface interface);

  std::vector<std::vector<ContestType>> columns() const;
  std::vector<std::string> sources() const { return project_.sources(*binding_.op); }

  const tilecast_sim::Architecture& architecture() const { return *binding_.op->architecture; }

  /// `addresses` are those of the inputs and then the outputs.
  std::optional<Failure> run(const Case& c, void* const* addresses, void* stream) const;

 private:
  /// Where the problem's inputs and attributes go.
  struct Binding {
    struct Place {
      bool is_input;
      std::size_t index;
    };

    const tilecast_sim::opdef::Operator* op;
    std::vector<std::size_t> inputs;
    std::vector<Place> attributes;
    /// For each of the problem's outputs, the one of its inputs that the operator overwrites.
    std::vector<std::optional<std::size_t>> overwritten;
  };

  Binding bind(const tilecast_sim::opdef::Operator& op) const;
  Binding choose() const;
  /// Gives `addresses`, but with each overwritten input copied to its output and taken from there.
  std::vector<void*> place_in_outputs(const Case& c, void* const* addresses) const;
  tilecast_sim::project::Arguments arguments_for(const Case& c, void* const* addresses) const;
  void check_inference(const Case& c, const tilecast_sim::project::Arguments& arguments) const;

  Interface interface_;
  tilecast_sim::project::Project& project_;
  Binding binding_;
  bool has_layer_;
};

}  // namespace tilecast::judge
