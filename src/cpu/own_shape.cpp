#include "cpu/own_shape.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <span>
#include <utility>

#include "core/integers.h"
#include "core/shape.h"
#include "cpu/run_shape.h"
#include "cpu/sweep.h"
#include "formula/reachable.h"

namespace tilecast::cpu {
namespace {

using formula::kNoStep;
using formula::Primitive;
using formula::Program;
using formula::Step;

/// As many as a cache key has room for.
constexpr std::size_t kMostSmallSteps = 8;
/// A call whose small steps need more than this is cut into slabs.
constexpr std::int64_t kMostTemporaryBytes = 1 << 20;
/// A loop already does once for each row what is the same along it.
constexpr std::int64_t kLongRow = 1024;

/// What a step depends on.
struct Ancestry {
  std::uint64_t axes = 0;
  std::int64_t cost = 0;         ///< Casts are free: their results are no cheaper to read.
  std::int64_t input_bytes = 0;  ///< For each element, of the inputs that are not one value.
};

std::vector<Ancestry> trace_ancestries(const Program& program, const Pass& pass) {
  constexpr std::int64_t kPlenty = 1 << 10;
  std::vector<Ancestry> ancestries;
  ancestries.reserve(program.steps.size());
  for (const Step& step : program.steps) {
    Ancestry ancestry = {0, step.primitive == Primitive::cast ? 0 : cost_of(step)};
    for (int axis = 0; step.primitive == Primitive::input && axis < pass.rank(); ++axis) {
      if (pass.stride(axis, pass.output_count() + step.index) != 0) {
        ancestry.axes |= std::uint64_t{1} << axis;
        ancestry.input_bytes = size_of(step.type);
      }
    }
    for (const int operand : step.operands) {
      if (operand == kNoStep || ancestries[operand].axes == 0) continue;
      ancestry.axes |= ancestries[operand].axes;
      ancestry.cost = std::min(ancestry.cost + ancestries[operand].cost, kPlenty);
      ancestry.input_bytes =
          std::min(ancestry.input_bytes + ancestries[operand].input_bytes, kPlenty);
    }
    ancestries.push_back(ancestry);
  }
  return ancestries;
}

std::int64_t count_along(const Pass& pass, std::uint64_t axes) {
  std::int64_t count = 1;
  for (; axes != 0; axes &= axes - 1) count *= pass.size(std::countr_zero(axes));
  return count;
}

bool is_worth_a_pass(const Pass& pass, const Ancestry& ancestry, DType type) {
  constexpr std::int64_t kLeastSaving = 1 << 16;
  if (ancestry.axes == 0 || ancestry.cost == 0) return false;
  if ((ancestry.axes & 1) == 0 && pass.size(0) >= kLongRow) return false;
  const std::int64_t count = count_along(pass, ancestry.axes);
  // Many values that are each used only a few times are costly to store and to expand.
  const bool are_many = count * size_of(type) > kMostTemporaryBytes && count > pass.count() / 16;
  const std::int64_t high_cost = are_many ? 20 : 4;
  if (ancestry.cost >= high_cost) return pass.count() - count >= kLeastSaving / ancestry.cost;
  // A cheap step pays only on a large call, by leaving less to read and to expand.
  constexpr std::int64_t kLeastCount = 1 << 20;
  return pass.count() >= kLeastCount && !are_many && count <= pass.count() / 4 &&
         size_of(type) <= std::min<std::int64_t>(ancestry.input_bytes, widest_element(pass));
}

/// A piece of a program. Its inputs are numbered as in the whole, and go on with the steps that it
/// takes as given.
struct Piece {
  Kernel kernel;
  std::vector<int> inputs;
};

Piece cut_piece(const Program& whole, int input_count, std::span<const int> outputs,
                std::span<const int> given) {
  std::vector<Step> steps = whole.steps;
  for (int i = 0; i < std::ssize(given); ++i) {
    steps[given[i]] = {
        .primitive = Primitive::input, .type = steps[given[i]].type, .index = input_count + i};
  }
  std::vector<int> new_number;
  Program program = {formula::keep_reachable(steps, outputs, new_number), {}};
  std::vector<int> inputs;
  for (Step& step : program.steps) {
    if (step.primitive != Primitive::input) continue;
    inputs.push_back(std::exchange(step.index, static_cast<int>(inputs.size())));
  }
  for (const int output : outputs) program.outputs.push_back(new_number[output]);
  return {Kernel(std::move(program)), std::move(inputs)};
}

/// Kept for the calling thread: fresh pages would cost more than the small steps save.
std::byte* temporary_memory() {
  struct alignas(kLineBytes) Memory {
    std::array<std::byte, kMostTemporaryBytes + kMostSmallSteps * kLineBytes> bytes;
  };
  thread_local const auto memory = std::make_unique_for_overwrite<Memory>();
  return memory->bytes.data();
}

/// The whole job as a pass for each small step, and one for the rest.
class Pieces {
 public:
  Pieces(const Job& job, std::vector<SmallStep> small_steps)
      : small_steps_(std::move(small_steps)),
        uniforms_(job.uniforms),
        outputs_(job.pass.output_count()) {
    const Kernel& kernel = job.kernel;
    const auto piece = [&](const CacheKey& key, std::span<const int> outputs,
                           std::span<const int> given) {
      return cached<Piece>(key, [&] {
        const int inputs = job.pass.operand_count() - outputs_;
        return Weighed<Piece>{
            std::make_shared<Piece>(cut_piece(kernel.program(), inputs, outputs, given)),
            kernel.weight()};
      });
    };
    std::vector<int> given;
    CacheKey key = {kernel.identity() + Kernel::kRests};
    for (const SmallStep& small : small_steps_) {
      const auto number = static_cast<std::uint64_t>(small.step) + 1;
      parts_.push_back(piece({kernel.identity() + Kernel::kParts, number}, {&small.step, 1}, {}));
      key[1 + given.size() / 2] |= number << (given.size() % 2 * 32);
      given.push_back(small.step);
    }
    rest_ = piece(key, kernel.program().outputs, given);
  }

  /// The operands are a box of the job's, of which there are about `boxes`.
  void run(const std::vector<ConstTensorView>& operands, std::int64_t boxes) const {
    const Dims& shape = operands[0].shape();
    std::int64_t bytes = 0;
    std::size_t largest = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      bytes += bytes_of_part(i, shape);
      if (bytes_of_part(i, shape) > bytes_of_part(largest, shape)) largest = i;
    }
    if (bytes <= kMostTemporaryBytes) {
      run_slab(operands, boxes);
      return;
    }
    const Dims own = shape_of_part(largest, shape);
    int axis = 0;
    while (own[axis] == 1) ++axis;
    const std::int64_t thickness =
        std::max<std::int64_t>(shape[axis] / divide_up(bytes, kMostTemporaryBytes), 1);
    for (std::int64_t first = 0; first < shape[axis]; first += thickness) {
      run(sliced(operands, axis, first, std::min(thickness, shape[axis] - first)),
          boxes * divide_up(shape[axis], thickness));
    }
  }

 private:
  static std::vector<ConstTensorView> sliced(std::vector<ConstTensorView> views, int axis,
                                             std::int64_t first, std::int64_t count) {
    for (ConstTensorView& view : views) {
      Dims shape = view.shape();
      if (shape[axis] == 1) continue;
      shape[axis] = count;
      const std::int64_t offset = first * view.strides()[axis] * size_of(view.dtype());
      view = {static_cast<const std::byte*>(view.data()) + offset, view.dtype(), shape,
              view.strides()};
    }
    return views;
  }

  DType type_of_part(std::size_t i) const {
    const Program& program = parts_[i]->kernel.program();
    return program.steps[program.outputs[0]].type;
  }

  Dims shape_of_part(std::size_t i, Dims shape) const {
    for (int axis = 0; axis < shape.size(); ++axis) {
      if (((small_steps_[i].axes >> axis) & 1) == 0) shape[shape.size() - 1 - axis] = 1;
    }
    return shape;
  }

  std::int64_t bytes_of_part(std::size_t i, const Dims& shape) const {
    return element_count(shape_of_part(i, shape)).value_or(0) * size_of(type_of_part(i));
  }

  [[gnu::noinline]] void run_slab(std::vector<ConstTensorView> operands, std::int64_t slabs) const {
    std::byte* memory = temporary_memory();
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const Dims shape = shape_of_part(i, operands[0].shape());
      operands.emplace_back(memory, type_of_part(i), shape);
      memory += round_up(bytes_of_part(i, operands[0].shape()), kLineBytes);
      run_piece(*parts_[i], {&operands.back(), 1}, operands, 1);
    }
    run_piece(*rest_, {operands.data(), static_cast<std::size_t>(outputs_)}, operands, slabs);
  }

  void run_piece(const Piece& piece, std::span<const ConstTensorView> outputs,
                 const std::vector<ConstTensorView>& operands, std::int64_t slabs) const {
    Pass pass;
    for (const ConstTensorView& output : outputs) pass.add(output);
    for (const int input : piece.inputs) pass.add(operands[outputs_ + input]);
    pass.make_plan(static_cast<int>(outputs.size()));
    sweep({piece.kernel, pass, uniforms_, slabs});
  }

  std::vector<SmallStep> small_steps_;
  std::vector<std::shared_ptr<const Piece>> parts_;
  std::shared_ptr<const Piece> rest_;
  const Element* uniforms_;
  int outputs_;
};

}  // namespace

std::vector<SmallStep> find_small_steps(const Job& job) {
  const Program& program = job.kernel.program();
  const Pass& pass = job.pass;
  const std::vector<Ancestry> ancestries = trace_ancestries(program, pass);
  const auto is_small = [&](int step) {
    return count_along(pass, ancestries[step].axes) <= pass.count() / 3;
  };
  const std::size_t room = std::min<std::size_t>(
      kMostSmallSteps, kMostInputs - (pass.operand_count() - pass.output_count()));
  std::vector<SmallStep> found;
  const auto consider = [&](int step) {
    if (step == kNoStep || found.size() == room || !is_small(step)) return;
    if (!is_worth_a_pass(pass, ancestries[step], program.steps[step].type)) return;
    if (std::ranges::find(found, step, &SmallStep::step) != found.end()) return;
    found.push_back({step, ancestries[step].axes, count_along(pass, ancestries[step].axes)});
  };
  for (int step = 0; step < std::ssize(program.steps); ++step) {
    if (!is_small(step)) std::ranges::for_each(program.steps[step].operands, consider);
  }
  std::ranges::for_each(program.outputs, consider);
  return found;
}

bool run_at_own_shapes(const Job& job) {
  std::vector<SmallStep> small_steps = find_small_steps(job);
  if (small_steps.empty()) return false;
  Pieces(job, std::move(small_steps)).run(job.pass.views(), 1);
  return true;
}

}  // namespace tilecast::cpu
