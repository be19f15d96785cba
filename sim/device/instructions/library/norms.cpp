// The norms differ in which elements share a mean and a variance, and which share gamma and beta.
#include "tilecast_sim/norms.h"

#include "sim/device/instructions/library/matrix_call.h"

namespace tilecast_sim {
namespace {

struct NormPlan {
  const char* name;
  std::uint64_t rows;
  std::uint32_t pitch;
  std::uint32_t columns;
  float reciprocal = 0;           ///< Of the number of elements in a set.
  std::uint64_t scratch = 0;      ///< The bytes that the routine needs.
  std::uint64_t rows_in_set = 1;  ///< With 0, each column is a set.
  std::uint64_t channels = 0;     ///< If not 0, gamma and beta go by row, and repeat after so many.
  bool is_given = false;          ///< Whether the mean and the variance are inputs.
  bool is_basic_block = false;
  float alpha = 1;
  const Local* addend = nullptr;

  bool is_by_column() const { return rows_in_set == 0; }
  std::uint64_t sets() const { return is_by_column() ? columns : rows / rows_in_set; }
  std::uint64_t set_of(std::uint64_t row, std::uint64_t column) const {
    return is_by_column() ? column : row / rows_in_set;
  }
};

class Norm {
 public:
  Norm(Core& core, const NormCall& it, const NormPlan& plan, Site site)
      : it_(it),
        plan_(plan),
        call_(core, plan.name, site),
        y_(call_.output("dst", it.dst, plan.rows, plan.pitch)),
        rstd_(call_.output("outputRstd", it.rstd, plan.rows, 1)),
        mean_(statistic("mean", it.mean)),
        variance_(statistic("variance", it.variance)),
        x_(call_.input("src", it.src, plan.rows, plan.pitch)),
        addend_(call_.input("gx", {plan.addend, it.src.type}, plan.rows, plan.pitch)),
        gamma_(weights("gamma", it.gamma)),
        beta_(weights("beta", it.beta)) {}

  void run() {
    if (it_.reuses_source && it_.src.type == Type::f32) call_.spoil(x_);
    // Given more, the routines that end in Normalize work on more rows at a time.
    const std::uint64_t most = rstd_ ? plan_.scratch + 8 * (plan_.rows - 1) * plan_.pitch : 0;
    if (!call_.borrow(it_.scratch, plan_.scratch, most)) return;
    if (!call_.issue(Family::multiply, plan_.is_given ? 8 : 14,
                     [this](const MatrixFlows& flows) { list(flows); }))
      return;
    if (plan_.is_given) {
      write(mean_.values, variance_.values);
      return;
    }
    const std::vector<double> means = average([](double x, std::uint64_t /*set*/) { return x; });
    write(means, average([&](double x, std::uint64_t set) {
            return (x - means[set]) * (x - means[set]);
          }));
  }

 private:
  const RealMatrix& statistic(const char* name, TypedTensor tensor) {
    if (plan_.is_given) return call_.input(name, tensor, plan_.sets(), 1);
    return plan_.is_by_column() ? call_.output(name, tensor, 1, plan_.sets())
                                : call_.output(name, tensor, plan_.sets(), 1);
  }

  const RealMatrix& weights(const char* name, TypedTensor tensor) {
    return plan_.channels != 0 ? call_.input(name, tensor, plan_.channels, 1)
                               : call_.input(name, tensor, 1, plan_.columns);
  }

  double source(std::uint64_t row, std::uint64_t column) const {
    return addend_ ? plan_.alpha * x_.at(row, column) + addend_.at(row, column)
                   : x_.at(row, column);
  }

  template <class Term>
  std::vector<double> average(const Term& term) const {
    std::vector<double> totals(plan_.sets());
    for (std::uint64_t row = 0; row < plan_.rows; ++row) {
      for (std::uint64_t i = 0; i < plan_.columns; ++i) {
        const std::uint64_t set = plan_.set_of(row, i);
        totals[set] += term(source(row, i), set) * plan_.reciprocal;
      }
    }
    return totals;
  }

  void write(const std::vector<double>& means, const std::vector<double>& variances) const {
    std::vector<double> scales(plan_.sets());
    for (std::uint64_t set = 0; set < scales.size(); ++set) {
      scales[set] = 1 / std::sqrt(static_cast<float>(variances[set]) + double{it_.epsilon});
      rstd_.set(set, 0, scales[set]);
      if (plan_.is_given) continue;
      mean_.set(0, set, means[set]);
      variance_.set(0, set, variances[set]);
    }
    for (std::uint64_t row = 0; row < plan_.rows; ++row) {
      for (std::uint64_t i = 0; i < plan_.columns; ++i) {
        const std::uint64_t set = plan_.set_of(row, i);
        const std::uint64_t weight = plan_.channels != 0 ? row % plan_.channels : i;
        const double normal = (source(row, i) - means[set]) * scales[set];
        y_.set(row, i,
               normal * (gamma_ ? gamma_.values[weight] : 1) + (beta_ ? beta_.values[weight] : 0));
      }
    }
  }

  void list(const MatrixFlows& flows) const {
    flows.undefined_after(y_, plan_.columns);
    for (const RealMatrix* weight : {&gamma_, &beta_}) {
      if (plan_.channels != 0) {
        flows.by_row(y_, *weight, 1);
      } else {
        flows.by_element(y_, *weight, plan_.columns);
      }
    }
    if (plan_.is_given) {
      flows.by_element(y_, x_, plan_.columns);
      flows.by_row(y_, mean_, 1);
      flows.by_row(y_, variance_, 1);
      flows.by_row(rstd_, variance_, 1);
      return;
    }
    for (const RealMatrix* result : {&y_, &mean_, &variance_, &rstd_}) {
      const std::uint64_t run = result == &y_ ? plan_.rows_in_set : 1;
      if (plan_.is_by_column()) {
        // Following a value into the other rows would take the square of their number.
        flows.by_element(*result, x_, plan_.columns);
      } else {
        flows.by_row(*result, x_, plan_.columns, run, plan_.rows_in_set);
        flows.by_row(*result, addend_, plan_.columns);
      }
    }
  }

  const NormCall& it_;
  const NormPlan& plan_;
  MatrixCall call_;
  const RealMatrix &y_, &rstd_, &mean_, &variance_, &x_, &addend_, &gamma_, &beta_;
};

void run_norm(const NormCall& it, const NormPlan& plan, Site site) {
  Core& core = Core::enter(site);
  if (!has_good_rows(core,
                     {plan.name,
                      it.src.type,
                      {},
                      {},
                      nullptr,
                      plan.rows,
                      plan.pitch,
                      plan.columns,
                      plan.is_basic_block},
                     site))
    return;
  Norm(core, it, plan, site).run();
}

/// The bytes up to the end of the last temporary tensor that the tiling lays out.
template <class Tiling>
std::uint64_t laid_out_scratch(const NormCall& it, const Tiling& tiling) {
  const bool has_two = it.reuses_source && it.src.type == Type::f32;
  return 4 * (std::uint64_t{has_two ? tiling.secondTmpStartPos : tiling.thirdTmpStartPos} +
              tiling.oneTmpSize);
}

std::uint64_t least_to_normalize(const NormCall& it, std::uint64_t rows, std::uint64_t pitch) {
  return std::max(4 * rows, normalize_row_scratch(pitch, it.gamma.type == Type::f32 ? 4 : 2));
}

}  // namespace

void layer_norm(const NormCall& it, const LayerNormTiling& tiling, Site site) {
  // The vendor's routine sums over the padding too, but divides by the length without it.
  run_norm(it,
           {"LayerNorm", std::uint64_t{tiling.bLength} * tiling.sLength, tiling.hLength,
            tiling.hLength, tiling.lastDimValueBack, laid_out_scratch(it, tiling)},
           site);
}

void layer_norm(const NormCall& it, const AscendC::LayerNormPara& shape,
                const LayerNormSeparateTiling& tiling, Site site) {
  const std::uint64_t scratch =
      std::max(4 * (std::uint64_t{tiling.secondTmpStartPos} + tiling.oneTmpSize),
               4 * std::uint64_t{tiling.firstTmpStartPos} +
                   least_to_normalize(it, shape.aLength, shape.rLengthWithPadding));
  run_norm(it,
           {"LayerNorm", shape.aLength, shape.rLengthWithPadding, shape.rLength, tiling.rValueBack,
            scratch},
           site);
}

void normalize(const NormCall& it, const AscendC::NormalizePara& shape, Site site) {
  NormPlan plan = {"Normalize", shape.aLength, shape.rLengthWithPadding, shape.rLength};
  plan.scratch = least_to_normalize(it, plan.rows, plan.pitch);
  plan.is_given = true;
  run_norm(it, plan, site);
}

void deep_norm(const NormCall& it, float alpha, const Local& addend, const DeepNormTiling& tiling,
               bool is_basic_block, Site site) {
  NormPlan plan = {"DeepNorm",
                   std::uint64_t{tiling.bLength} * tiling.sLength,
                   tiling.hLength,
                   tiling.originalHLength,
                   tiling.lastDimValueBack,
                   laid_out_scratch(it, tiling)};
  plan.is_basic_block = is_basic_block;
  plan.alpha = alpha;
  plan.addend = &addend;
  run_norm(it, plan, site);
}

void group_norm(const NormCall& it, const GroupNormTiling& tiling, Site site) {
  NormPlan plan = {"GroupNorm",        std::uint64_t{tiling.n} * tiling.g * tiling.d,
                   tiling.hwAlignSize, tiling.hw,
                   tiling.factor,      laid_out_scratch(it, tiling)};
  plan.rows_in_set = tiling.d;
  plan.channels = tiling.c;
  run_norm(it, plan, site);
}

void batch_norm(const NormCall& it, const BatchNormTiling& tiling, Site site) {
  NormCall kept = it;
  kept.reuses_source = false;  // The vendor reserves the flag.
  NormPlan plan = {"BatchNorm",        tiling.originalBLength,   tiling.meanVarSize,
                   tiling.meanVarSize, tiling.firstDimValueBack, laid_out_scratch(kept, tiling)};
  plan.rows_in_set = 0;
  plan.channels = plan.rows;
  run_norm(kept, plan, site);
}

}  // namespace tilecast_sim
