// The l0op functions that CANN itself provides. Each is a view, or a copy of one.
#include "aclnn/opdev/shape_utils.h"
#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/contiguous.h"
#include "aclnn_kernels/pad.h"
#include "aclnn_kernels/reshape.h"
#include "aclnn_kernels/slice.h"
#include "aclnn_kernels/transdata.h"
#include "aclnn_kernels/transpose.h"
#include "sim/host/opdev/copies.h"
#include "sim/host/opdev/launcher_list.h"
#include "sim/host/opdev/views.h"

namespace l0op {
namespace {

using tilecast_sim::acl::Failure;
using tilecast_sim::nnopbase::object;
using tilecast_sim::opdev::add_step;
using tilecast_sim::opdev::copy_step;
using tilecast_sim::opdev::make;

const aclTensor* dense_copy(const aclTensor& view, op::DataType dtype, aclOpExecutor& executor) {
  const aclTensor* copy = executor.AllocTensor(view.GetViewShape(), dtype, view.GetViewFormat());
  add_step(executor, copy_step(view, object(copy, "the result")));
  return copy;
}

/// As in CANN, the result's storage shape is its view's.
const aclTensor* dense(const aclTensor& x, aclOpExecutor& executor) {
  if (!x.is_dense()) return dense_copy(x, x.GetDataType(), executor);
  return x.storage_shape == x.shape ? &x : executor.CreateView(&x, x.GetViewShape(), x.offset);
}

const aclTensor* lacking(const char* name, aclOpExecutor* executor) {
  return make(name, executor, [&]() -> const aclTensor* {
    throw Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "l0op::{} is not simulated", name);
  });
}

}  // namespace

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return make(__func__, executor, [&] { return dense(object(x, "x"), *executor); });
}

const aclTensor* Cast(const aclTensor* x, op::DataType dtype, aclOpExecutor* executor) {
  return make(__func__, executor, [&]() -> const aclTensor* {
    if (object(x, "x").GetDataType() == dtype) return x;
    if (!x->host_values || !x->is_dense()) return dense_copy(*x, dtype, *executor);
    // A tiling function may need the values, so they stay known to the host.
    const aclTensor* flat =
        executor->host_tensor(x->GetData(), x->Numel(), x->GetDataType(), dtype);
    return flat != nullptr ? executor->CreateView(flat, x->GetViewShape(), 0) : nullptr;
  });
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return make(__func__, executor, [&] {
    aclTensor from = object(x, "x");
    if (from.dtype != object(y, "y").dtype || from.Numel() != y->Numel()) {
      throw Failure(ACLNN_ERR_PARAM_INVALID, "{} cannot be copied to {}",
                    from.ToString().GetString(), y->ToString().GetString());
    }
    if (from.shape != y->shape) {
      from = object(dense(*x, *executor), "x");
      from.SetViewShape(y->GetViewShape());
    }
    add_step(*executor, copy_step(from, *y));
    return y;
  });
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  return make(__func__, executor, [&] {
    const int64_t count = object(x, "x").Numel();
    op::Shape wanted = shape;
    for (size_t axis = 0; axis < wanted.GetDimNum(); ++axis) {
      if (wanted[axis] == -1 && wanted.GetShapeSize() < 0)
        wanted[axis] = -(count / wanted.GetShapeSize());
    }
    const bool is_negative =
        std::ranges::any_of(op::ToShapeVector(wanted), [](int64_t dim) { return dim < 0; });
    if (is_negative || wanted.GetShapeSize() != count) {
      throw Failure(ACLNN_ERR_PARAM_INVALID, "{} elements cannot have shape {}", count,
                    op::ToString(shape).GetString());
    }
    const aclTensor& source = object(dense(*x, *executor), "x");
    return executor->CreateView(&source, wanted, source.offset);
  });
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return make(__func__, executor, [&] {
    op::Shape dims;
    op::ToShape(object(shape, "shape").values, dims);
    return Reshape(x, dims, executor);
  });
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return make(__func__, executor, [&] {
    const aclTensor view =
        tilecast_sim::opdev::transposed(object(x, "x"), object(axes, "perm").values);
    return dense_copy(view, x->GetDataType(), *executor);
  });
}

const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor) {
  return make(__func__, executor, [&] {
    const aclTensor view = tilecast_sim::opdev::sliced(
        object(x, "x"), object(offsets, "offsets").values, object(sizes, "size").values);
    return dense_copy(view, x->GetDataType(), *executor);
  });
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
  if (x == nullptr) return nullptr;
  aclTensor* view =
      executor == nullptr
          ? const_cast<aclTensor*>(x)
          : executor->CreateView(x, x->GetViewShape(), x->GetStorageShape(), x->strides, x->offset);
  if (view != nullptr) view->SetViewFormat(format);
  return view;
}

const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t /*groups*/,
                           aclOpExecutor* executor) {
  return x != nullptr && x->GetStorageFormat() == format ? x : lacking(__func__, executor);
}

const aclTensor* Pad(const aclTensor* /*x*/, const aclTensor* /*paddings*/,
                     aclOpExecutor* executor) {
  return lacking(__func__, executor);
}

}  // namespace l0op
