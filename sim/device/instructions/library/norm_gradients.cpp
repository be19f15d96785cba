// The gradients of LayerNorm.
#include "sim/device/instructions/library/matrix_call.h"
#include "tilecast_sim/norms.h"

namespace tilecast_sim {
namespace {

template <class Tiling>
RowCall rows_of_layers(const char* name, Type type, const Tiling& tiling) {
  return {name,
          type,
          {},
          {},
          nullptr,
          std::uint64_t{tiling.bLength} * tiling.sLength,
          tiling.hLength,
          tiling.originalHLength,
          false};
}

}  // namespace

void layer_norm_gradient(const NormCall& it, const Local& normalised, const Local& gradient,
                         const LayerNormGradTiling& tiling, Site site) {
  Core& core = Core::enter(site);
  const RowCall shape = rows_of_layers("LayerNormGrad", it.src.type, tiling);
  if (!has_good_rows(core, shape, site)) return;
  MatrixCall call(core, shape.name, site);
  const RealMatrix& dx = call.output("outputPdX", it.dst, shape.rows, shape.pitch);
  const RealMatrix& normal =
      call.output("resForGamma", {&normalised, shape.type}, shape.rows, shape.pitch);
  const RealMatrix& dy = call.input("inputDy", {&gradient, shape.type}, shape.rows, shape.pitch);
  const RealMatrix& x = call.input("inputX", it.src, shape.rows, shape.pitch);
  const RealMatrix& variance = call.input("inputVariance", it.variance, shape.rows, 1);
  const RealMatrix& mean = call.input("inputMean", it.mean, shape.rows, 1);
  const RealMatrix& gamma = call.input("inputGamma", it.gamma, 1, shape.pitch);
  if (it.reuses_source && shape.type == Type::f32) call.spoil(x);
  const std::uint64_t last = shape.type == Type::f32 ? tiling.x3TensorPos : tiling.tmpTensor2Pos;
  const std::uint64_t piece = std::min<std::uint64_t>(tiling.oneCalSize, shape.rows * shape.pitch);
  if (!call.borrow(it.scratch, 4 * (last + std::max<std::uint64_t>(piece, shape.pitch)), 0)) return;
  const auto list_flows = [&](const MatrixFlows& flows) {
    for (const RealMatrix* source : {&dy, &x, &gamma}) {
      flows.by_row(dx, *source, shape.columns);
      flows.by_element(dx, *source, shape.pitch);
    }
    flows.by_element(normal, x, shape.pitch);
    for (const RealMatrix* result : {&dx, &normal}) {
      flows.by_row(*result, mean, 1);
      flows.by_row(*result, variance, 1);
    }
  };
  if (!call.issue(Family::multiply, 25, list_flows)) return;
  for (std::uint64_t row = 0; row < shape.rows; ++row) {
    const double scale = 1 / std::sqrt(variance.at(row) + it.epsilon);
    const auto normal_at = [&](std::uint64_t i) { return (x.at(row, i) - mean.at(row)) * scale; };
    const auto weighted = [&](std::uint64_t i) { return dy.at(row, i) * gamma.at(0, i); };
    double level = 0;
    double slope = 0;
    double offset = 0;  // It is 0 if the given mean is the true one.
    for (std::uint64_t i = 0; i < shape.columns; ++i) {
      level += weighted(i) / shape.columns;
      slope += weighted(i) * normal_at(i) / shape.columns;
      offset += normal_at(i) / shape.columns;
    }
    for (std::uint64_t i = 0; i < shape.pitch; ++i) {
      dx.set(row, i, scale * (weighted(i) - level - slope * (normal_at(i) - offset)));
      normal.set(row, i, normal_at(i));
    }
  }
}

void layer_norm_weight_gradients(Type type, const Local& of_gamma, const Local& of_beta,
                                 const Local& normalised, const Local& gradient,
                                 const Local* scratch, const LayerNormGradBetaTiling& tiling,
                                 Site site) {
  Core& core = Core::enter(site);
  const RowCall shape = rows_of_layers("LayerNormGradBeta", type, tiling);
  if (!has_good_rows(core, shape, site)) return;
  MatrixCall call(core, shape.name, site);
  const RealMatrix& dgamma = call.output("outputPdGamma", {&of_gamma, type}, 1, shape.pitch);
  const RealMatrix& dbeta = call.output("outputPdBeta", {&of_beta, type}, 1, shape.pitch);
  const RealMatrix& normal =
      call.input("resForGamma", {&normalised, type}, shape.rows, shape.pitch);
  const RealMatrix& dy = call.input("inputDy", {&gradient, type}, shape.rows, shape.pitch);
  if (!call.borrow(scratch, 4 * (std::uint64_t{tiling.resForGammaTmpTensorPos} + tiling.oneCalSize),
                   0))
    return;
  const auto list_flows = [&](const MatrixFlows& flows) {
    flows.by_element(dgamma, normal, shape.pitch);
    flows.by_element(dgamma, dy, shape.pitch);
    flows.by_element(dbeta, dy, shape.pitch);
  };
  if (!call.issue(Family::add, 3 * shape.rows, list_flows)) return;
  for (std::uint64_t i = 0; i < shape.pitch; ++i) {
    double products = 0;
    double sum = 0;
    for (std::uint64_t row = 0; row < shape.rows; ++row) {
      products += dy.at(row, i) * normal.at(row, i);
      sum += dy.at(row, i);
    }
    dgamma.set(0, i, products);
    dbeta.set(0, i, sum);
  }
}

}  // namespace tilecast_sim
