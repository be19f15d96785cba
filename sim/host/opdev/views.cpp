#include "sim/host/opdev/views.h"

#include <set>

#include "aclnn/opdev/shape_utils.h"

namespace tilecast_sim::opdev {
namespace {

const Indices& one_for_each_axis(const Indices& values, const aclTensor& x, const char* name) {
  if (values.size() == x.shape.size()) return values;
  throw acl::Failure(ACLNN_ERR_PARAM_INVALID, "{} has {} entries, but the tensor has rank {}", name,
                     values.size(), x.shape.size());
}

}  // namespace

aclTensor transposed(const aclTensor& x, const Indices& axes) {
  aclTensor view = x;
  const auto rank = static_cast<std::int64_t>(x.shape.size());
  std::set<std::int64_t> seen;
  for (std::int64_t axis : one_for_each_axis(axes, x, "perm")) {
    if (axis < 0) axis += rank;
    if (axis < 0 || axis >= rank || !seen.insert(axis).second) {
      throw acl::Failure(ACLNN_ERR_PARAM_INVALID, "{} is no permutation",
                         op::ToString(axes).GetString());
    }
    view.shape[seen.size() - 1] = x.shape[axis];
    view.strides[seen.size() - 1] = x.strides[axis];
  }
  return view;
}

aclTensor sliced(const aclTensor& x, const Indices& offsets, const Indices& sizes) {
  aclTensor view = x;
  view.shape = one_for_each_axis(sizes, x, "size");
  for (std::size_t axis = 0; const std::int64_t first : one_for_each_axis(offsets, x, "offsets")) {
    std::int64_t& size = view.shape[axis];
    if (size == -1 && first >= 0) size = x.shape[axis] - first;
    if (first < 0 || size < 0 || size > x.shape[axis] - first)
      throw acl::Failure(ACLNN_ERR_PARAM_INVALID, "the slice leaves axis {}", axis);
    view.offset += first * x.strides[axis++];
  }
  return view;
}

}  // namespace tilecast_sim::opdev
