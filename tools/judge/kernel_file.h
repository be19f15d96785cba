// A CANNJudge `kernel.asc`, or an operator project, as the thing under test.
#pragma once

#include <algorithm>

#include "tools/judge/subject.h"
#include "tools/judge/submission.h"

namespace tilecast::judge {

class KernelFile : public Subject {
 public:
  KernelFile(const std::string& path, const Problem& problem, const std::string& toolkit,
             const ProjectOptions& project = {})
      : path_(path), submission_(path, interface_of(problem, project), toolkit) {}

  const CaseResult& compilation() const override { return submission_.compilation(); }
  CaseResult run(const Case& c, const Limits& limits) override {
    return submission_.run(c, limits);
  }
  bool takes(const Column& column) const override {
    return !submission_.is_project() || std::ranges::count(submission_.columns(), column) > 0;
  }
  std::vector<std::string> sources() const override {
    return submission_.is_project() ? std::vector<std::string>() : std::vector{path_};
  }
  std::vector<std::string> built() const override {
    return submission_.is_project() ? submission_.built() : sources();
  }
  const tilecast_sim::Chip& chip() const override { return submission_.chip(); }
  void restart() override { submission_.restart(); }

  static Interface interface_of(const Problem& problem, const ProjectOptions& project) {
    Interface interface = {problem.inputs.size(), problem.output_count(), {}};
    for (const auto& rule : problem.attributes) interface.attributes.push_back(rule.choices[0]);
    for (const auto& rule : problem.attributes) interface.attribute_names.push_back(rule.name);
    interface.project = project;
    return interface;
  }

 private:
  std::string path_;
  Submission submission_;
};

}  // namespace tilecast::judge
