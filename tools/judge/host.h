// Runs one case on the simulator, in this process.
#pragma once

#include <functional>
#include <string>

#include "tools/judge/contract.h"
#include "tools/judge/project_call.h"

namespace tilecast::judge {

/// `addresses` and `groups` are those of the inputs and then the outputs, on the device.
using Callee = std::function<std::optional<Failure>(const Case&, void* const* addresses,
                                                    const TensorGroupInfo* groups, void* stream)>;

/// Once, before all else.
void prepare_host();

Callee callee_of(Entry entry);
/// It also chooses the project's architecture.
Callee callee_of(const ProjectCall& call);

/// Every tensor of the case has its `data`. If `findings_file` is not empty, that file has the
/// findings so far, whenever the process may end.
CaseResult run_case(const Callee& callee, const Case& c, const std::string& profile_file,
                    const std::string& findings_file);

}  // namespace tilecast::judge
