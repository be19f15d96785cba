// What the aclnn functions that are generated for a project call.
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"

namespace tilecast_sim {

void prefer_architecture(uint32_t number);  // NOLINT(*-redundant-declaration): as in launch.h.

struct GeneratedFunction {
  const char* name;
  const char* const* project;  ///< Its folder, its flags, and null.
  const char* type;
  const char* parameters;  ///< As they were when the program was built.
  bool takes_arrays;       ///< For inputs that are ValueDepend, in place of tensors.
};

/// `arguments` holds the address of each.
aclnnStatus plan_generated(const GeneratedFunction& function, const void* const* arguments,
                           uint64_t* workspace_bytes, aclOpExecutor** executor);
aclnnStatus run_generated(const char* name, const void* return_address, void* workspace,
                          uint64_t workspace_bytes, aclOpExecutor* executor, void* stream);

using Names = std::initializer_list<const char*>;

/// Takes the chip on which a project with a hand-written layer runs, before the layer asks.
void choose_chip_among(Names chips);
/// Lets a layer launch the operator, if that runs on the present chip. `project` is its folder and
/// its flags.
void offer_operator(const char* type, Names chips, Names project);

}  // namespace tilecast_sim
