// A CANNJudge `kernel.asc` as the thing under test.
#pragma once

#include "judge/subject.h"
#include "judge/submission.h"

namespace tilecast::judge {

class KernelFile : public Subject {
 public:
  KernelFile(const std::string& path, const Problem& problem, const std::string& toolkit)
      : path_(path), submission_(path, interface_of(problem), toolkit) {}

  const CaseResult& compilation() const override { return submission_.compilation(); }
  CaseResult run(const Case& c, const Limits& limits) override {
    return submission_.run(c, limits);
  }
  std::vector<std::string> sources() const override { return {path_}; }
  void restart() { submission_.restart(); }

 private:
  static Interface interface_of(const Problem& problem) {
    Interface interface = {problem.inputs.size(), problem.output_count(), {}};
    for (const auto& rule : problem.attributes) interface.attributes.push_back(rule.choices[0]);
    return interface;
  }

  std::string path_;
  Submission submission_;
};

}  // namespace tilecast::judge
