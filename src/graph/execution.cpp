#include "graph/execution.h"

#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <new>

#include "api/operators.h"
#include "core/dtype.h"
#include "core/shape.h"
#include "graph/inference.h"

namespace tilecast::graph {
namespace {

ge::Tensor allocate_result(const Node& node) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const auto count = element_count(node.shape);
  if (!count) refuse_node(node, "the result " + text_of(node.shape) + " would be too large");
  const auto bytes = static_cast<std::size_t>(*count * size_of(*node.dtype));
  // Faulting fresh memory in by small pages takes longer than the operator does.
  const bool huge = bytes >= 2 * kHugePage;
  void* data = nullptr;
  if (posix_memalign(&data, huge ? kHugePage : kCacheLine, bytes) != 0) {
    refuse_node(node, "there is no memory for the result " + text_of(node.shape));
  }
  if (huge) madvise(data, bytes, MADV_HUGEPAGE);
  ge::Tensor tensor(ge::TensorDesc(ge::Shape(node.shape), ge::FORMAT_ND, ge_type_of(*node.dtype)));
  tensor.SetData(static_cast<std::uint8_t*>(data), bytes, [](void* block) { std::free(block); });
  return tensor;
}

template <class T>
Number element_as(const ConstTensorView& scalar) {
  T value{};
  where(true, scalar, false, TensorView(&value, {}));
  return value;
}

/// A factor comes as a tensor of one element, or of none to mean 1.
Number read_factor(const Node& node, const char* name, const Node& source) {
  const std::int64_t count = element_count(source.shape).value();
  if (count == 0) return 1;
  if (count > 1) {
    refuse_node(node, name + (" must have one element, but has shape " + text_of(source.shape)));
  }
  const ConstTensorView scalar(source.value->GetData(), *source.dtype, {});
  if (*source.dtype == DType::boolean) return element_as<bool>(scalar);
  return kind_of(*source.dtype) == Kind::integer ? element_as<std::int64_t>(scalar)
                                                 : element_as<double>(scalar);
}

class Executor {
 public:
  Executor(Program& program, Backend backend)
      : program_(program), backend_(backend), readers_(count_readers(program)) {}

  Outcome run_all() && {
    for (int i = 0; i < std::ssize(program_.nodes); ++i) {
      if (program_.nodes[i].op != nullptr && readers_[i] != 0) run_node(i);
    }
    for (const int output : program_.outputs) {
      const Node& node = program_.nodes[output];
      const bool is_ours_to_give = --readers_[output] == 0 && node.op != nullptr;
      outcome_.outputs.push_back(is_ours_to_give ? *node.value : node.value->Clone());
    }
    return std::move(outcome_);
  }

 private:
  void run_node(int index) {
    const auto start = std::chrono::steady_clock::now();
    Node& node = program_.nodes[index];
    for (const int source : node.sources) --readers_[source];
    node.value = room_for(node);
    launch(node);
    for (const int source : node.sources) {
      if (readers_[source] == 0) program_.nodes[source].value.reset();
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (element_count(node.shape) != 0) outcome_.launches.push_back({index, time.count()});
  }

  /// The result takes the place of an intermediate that nobody will read again, if one fits.
  ge::Tensor room_for(const Node& node) const {
    for (const int index : node.sources) {
      const Node& source = program_.nodes[index];
      const bool fits = source.shape == node.shape && source.dtype == node.dtype;
      if (fits && source.op != nullptr && readers_[index] == 0) return *source.value;
    }
    return allocate_result(node);
  }

  void launch(Node& node) const {
    const Signature& signature = node.op->signature;
    std::vector<ConstTensorView> views;
    views.reserve(kMaxInputs);
    std::vector<Number> factors(signature.factor_count(), 1);
    for (int i = 0; i < std::ssize(node.sources); ++i) {
      const Node& source = program_.nodes[node.sources[i]];
      const int factor = i - signature.input_count();
      if (factor < 0) {
        views.emplace_back(source.value->GetData(), *source.dtype,
                           shape_as_read(program_, node, i));
      } else {
        factors[factor] = read_factor(node, signature.factors[factor], source);
      }
    }
    const std::vector<Operand> inputs(views.begin(), views.end());
    try {
      run(*node.op, {inputs, factors}, {node.value->GetData(), *node.dtype, node.shape}, backend_);
    } catch (const std::exception& error) {
      refuse_node(node, error.what());
    }
  }

  Program& program_;
  Backend backend_;
  std::vector<int> readers_;
  Outcome outcome_;
};

}  // namespace

Outcome execute(Program& program, Backend backend) { return Executor(program, backend).run_all(); }

}  // namespace tilecast::graph
