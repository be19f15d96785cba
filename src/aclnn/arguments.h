// aclnn's tensors and scalars as ours. What cannot be translated fails with 161002.
#pragma once

#include "core/number.h"
#include "sim/host/nnopbase/objects.h"

namespace tilecast::aclnn {

template <class... Args>
[[noreturn]] void invalid(fmt::format_string<Args...> format, Args&&... args) {
  throw tilecast_sim::acl::Failure(ACLNN_ERR_PARAM_INVALID, format, std::forward<Args>(args)...);
}

DType type_of(aclDataType type, const char* name);
TensorView view_of(const aclTensor& tensor, const char* name);
Number number_of(const aclScalar& scalar, const char* name);

}  // namespace tilecast::aclnn
