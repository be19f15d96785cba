// The aclnn API that is generated for a project's operators.
#pragma once

#include "sim/host/opdef/operator.h"
#include "sim/toolchain/project/cache.h"

namespace tilecast_sim::project {

/// Whether this output has an input's name, which makes the two one parameter.
bool is_also_input(const opdef::Operator& op, const opdef::Parameter& output);

/// Such as "const aclTensor*".
std::string api_type(const opdef::Parameter& parameter, bool takes_arrays);

/// The parameters of phase one before `workspaceSize`, with their names.
std::string api_parameters(const opdef::Operator& op, bool takes_arrays);

// `prefix` starts each function's name.
std::string api_header_name(const opdef::Operator& op, const std::string& prefix);
std::string api_header(const opdef::Operator& op, const std::string& prefix);
std::string api_definitions(const std::vector<opdef::Operator>& operators, const Words& project,
                            const std::string& prefix);

/// Throws driver::SourceError if `program` calls a function that the project's hand-written layer
/// declares, and that is not generated with the same parameters.
void refuse_hand_written_calls(const std::vector<opdef::Operator>& operators, const Layout& layout,
                               const Path& program);

}  // namespace tilecast_sim::project
