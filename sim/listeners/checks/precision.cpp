// precision: instructions that are much coarser on the card than here.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

struct CoarseInstruction {
  std::string_view name;
  std::string_view advice;
};

constexpr std::array<CoarseInstruction, 2> kCoarseInstructions = {{
    {"Reciprocal", "for full precision, use Div on a tensor of ones"},
    {"Rsqrt", "for full precision, use Sqrt and then Div"},
}};

class PrecisionCheck final : public CoreListener {
 public:
  explicit PrecisionCheck(Core& core) : core_(core) {}

  void on_instruction(const Instruction& it) override {
    // With vector registers, both are good to the last bit but one.
    if (it.family != Family::unary || core_.architecture().has_vector_registers) return;
    for (const auto& [name, advice] : kCoarseInstructions) {
      if (name != it.name) continue;
      core_
          .warning(Check::precision, it.site,
                   "{} is exact here, but on the card it misses a tolerance of 1e-4 for float and "
                   "1e-3 for half",
                   name)
          .fix(advice);
    }
  }

 private:
  Core& core_;
};

}  // namespace

std::unique_ptr<Listener> make_precision_check() {
  return std::make_unique<OnEachCore<PrecisionCheck>>();
}

}  // namespace tilecast_sim
