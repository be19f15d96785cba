// PyTorch's own operators. Those that make, view or copy tensors are ours, and the CPU does the
// rest. All are boxed, since a typed kernel costs much more to compile.
#include <ATen/EmptyTensor.h>
#include <ATen/native/CPUFallback.h>
#include <torch/library.h>

#include "device.h"

namespace tilecast_npu {
namespace {

using c10::OperatorHandle;
using torch::jit::Stack;

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

c10::ArrayRef<c10::IValue> arguments_of(const OperatorHandle& op, const Stack* stack) {
  return torch::jit::last(*stack, op.schema().arguments().size());
}

void give(const OperatorHandle& op, Stack* stack, at::Tensor result) {
  torch::jit::drop(*stack, op.schema().arguments().size());
  stack->emplace_back(std::move(result));
}

/// Checks the dtype, layout and device that a factory is given.
at::ScalarType type_from(c10::ArrayRef<c10::IValue> options) {
  TORCH_CHECK(options[1].isNone() || options[1].toLayout() == at::kStrided,
              "only strided tensors can be on the npu");
  if (!options[2].isNone()) use_device(options[2].toDevice().index());
  return options[0].isNone() ? c10::get_default_dtype_as_scalartype() : options[0].toScalarType();
}

void empty(const OperatorHandle& op, Stack* stack) {
  const auto given = arguments_of(op, stack);
  give(op, stack,
       at::detail::empty_generic(given[0].toDimVector(), allocator(), kKeys,
                                 type_from(given.slice(1)),
                                 given[5].toOptional<at::MemoryFormat>()));
}

void empty_strided(const OperatorHandle& op, Stack* stack) {
  const auto given = arguments_of(op, stack);
  give(op, stack,
       at::detail::empty_strided_generic(given[0].toDimVector(), given[1].toDimVector(),
                                         allocator(), kKeys, type_from(given.slice(2))));
}

void copy_from(const OperatorHandle& op, Stack* stack) {
  const auto given = arguments_of(op, stack);
  copy(given[1].toTensor(), given[0].toTensor());
  give(op, stack, given[1].toTensor());
}

void copy_from_and_resize(const OperatorHandle& op, Stack* stack) {
  const auto given = arguments_of(op, stack);
  const at::IntArrayRef sizes = given[0].toTensor().sizes();
  if (given[1].toTensor().sizes() != sizes) given[1].toTensor().resize_(sizes);
  copy_from(op, stack);
}

/// The fallback would read the old values, which may be a workspace's garbage.
void fill(const OperatorHandle& op, Stack* stack) {
  const auto given = arguments_of(op, stack);
  const at::Tensor& self = given[0].toTensor();
  const at::Tensor value(at::detail::empty_cpu({}, self.scalar_type()));
  copy(self, value.fill_(given.size() > 1 ? given[1].toScalar() : 0));
  give(op, stack, self);
}

/// The CPU's kernel touches no data, so it serves any device.
void change_view(const OperatorHandle& op, Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

/// The CPU's kernel would grow the storage where the checks cannot see the copy.
void resize(const OperatorHandle& op, Stack* stack) {
  const auto given = arguments_of(op, stack);
  const at::Tensor& self = given[0].toTensor();
  const auto sizes = given[1].toDimVector();
  at::detail::check_size_nonnegative(sizes);
  const std::size_t bytes =
      at::detail::computeStorageNbytesContiguous(sizes, self.itemsize(), self.storage_offset());
  if (bytes > self.storage().nbytes()) resize_storage(self.storage(), bytes);
  change_view(op, stack);
}

/// No memory is used twice, so the allocator need not know which streams use it.
void record_stream(const OperatorHandle& op, Stack* stack) {
  torch::jit::drop(*stack, op.schema().arguments().size());
}

void run_on_cpu(const OperatorHandle& op, Stack* stack) {
  const auto& results = op.schema().returns();
  const c10::AliasInfo* alias = results.empty() ? nullptr : results[0].alias_info();
  if (alias != nullptr && !alias->isWrite()) return change_view(op, stack);
  at::native::cpu_fallback(op, stack);
}

/// Its schema hides that it updates the running statistics, so they would not be copied back.
void batch_norm(const OperatorHandle& op, Stack* stack) {
  const c10::IValue& running_mean = arguments_of(op, stack)[3];
  if (!running_mean.isTensor() || !running_mean.toTensor().defined()) return run_on_cpu(op, stack);
  run_on_cpu(c10::Dispatcher::singleton().findSchemaOrThrow("aten::_native_batch_norm_legit", ""),
             stack);
}

/// `copy` handles conjugated and negated views. PyTorch would resolve them by a copy, without end.
void pass_copies_through(torch::Library& library) {
  library.impl("_copy_from", torch::CppFunction::makeFallthrough());
}

template <c10::BoxedKernel::BoxedKernelFunction* function>
void define(torch::Library& library, std::initializer_list<const char*> names) {
  for (const char* name : names)
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<function>());
}

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  define<empty>(library, {"empty.memory_format"});
  define<empty_strided>(library, {"empty_strided"});
  define<copy_from>(library, {"_copy_from"});
  define<copy_from_and_resize>(library, {"_copy_from_and_resize"});
  define<fill>(library, {"fill_.Scalar", "zero_"});
  define<resize>(library, {"resize_"});
  define<batch_norm>(library, {"native_batch_norm"});
  define<record_stream>(library, {"record_stream"});
  define<change_view>(library, {"is_set_to", "set_.source_Storage", "set_.source_Tensor",
                                "set_.source_Storage_storage_offset"});
  // PyTorch's general kernels for these would ask the device for one of its own.
  define<run_on_cpu>(library, {"convolution", "_convolution", "convolution_backward"});
}

TORCH_LIBRARY_IMPL(aten, Conjugate, library) { pass_copies_through(library); }
TORCH_LIBRARY_IMPL(aten, Negative, library) { pass_copies_through(library); }

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
}

}  // namespace tilecast_npu
