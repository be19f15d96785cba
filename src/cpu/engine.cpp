#include "cpu/engine.h"

#include <memory>
#include <vector>

#include "core/overlap.h"
#include "core/shape.h"
#include "cpu/own_shape.h"
#include "cpu/sweep.h"

namespace tilecast::cpu {
namespace {

/// A dense tensor that owns its memory, which is not cleared.
class Temporary {
 public:
  Temporary(DType dtype, const Dims& shape)
      : bytes_(std::make_unique_for_overwrite<std::byte[]>(element_count(shape).value_or(0) *
                                                           size_of(dtype))),
        view_(bytes_.get(), dtype, shape) {}

  const TensorView& view() const { return view_; }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  TensorView view_;
};

void run_unclobbered(const Job& job) {
  if (!may_have_small_steps(job) || !run_at_own_shapes(job)) sweep(job);
}

/// Broadcast axes stay broadcast, so only distinct elements take room.
Temporary copy_of(const ConstTensorView& input) {
  Temporary copy(input.dtype(), input.shape());
  const std::vector<ConstTensorView> operands = {copy.view(), input};
  sweep({cast_kernel(input.dtype(), input.dtype()), Pass(operands, 1)});
  return copy;
}

[[gnu::noinline]] void run_with_copies(const Job& job, std::uint64_t clobbered) {
  // Asking for the kernels that copy may push the job's own out of the cache.
  const Kernel kernel = job.kernel;
  std::vector<ConstTensorView> operands = job.pass.views();
  std::vector<Temporary> copies;
  for (std::size_t operand = 0; operand < operands.size(); ++operand) {
    if (((clobbered >> operand) & 1) == 0) continue;
    operands[operand] = copies.emplace_back(copy_of(operands[operand])).view();
  }
  run_unclobbered({kernel, Pass(operands, job.pass.output_count()), job.uniforms});
}

}  // namespace

void run(const Job& job) {
  if (const std::uint64_t clobbered = clobbered_operands(job.pass); clobbered != 0) {
    run_with_copies(job, clobbered);
  } else {
    run_unclobbered(job);
  }
}

}  // namespace tilecast::cpu
