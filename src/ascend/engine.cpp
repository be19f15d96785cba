#include "ascend/engine.h"

#include <cstring>
#include <memory>
#include <vector>

#include "ascend/describe.h"
#include "ascend/device_plan.h"
#include "ascend/runtime.h"
#include "ascend/shipped/platform.h"
#include "ascend/shipped/tiler.h"
#include "ascend/walker.h"
#include "core/describe.h"
#include "core/refuse.h"

namespace tilecast::ascend {
namespace {

std::uint8_t number_of(const Reference& tensor) {
  if (tensor.index == kNone) return 0;
  return static_cast<std::uint8_t>(tensor.is_edge ? kMostSlots + tensor.index : tensor.index);
}

WalkedCall walked(const ScheduledCall& call, const Element* uniforms) {
  Action action = call.action;
  if (action.uniform_word >= 0) {
    const Element& uniform = uniforms[action.uniform_word / 2];
    std::memcpy(&action.constant, &uniform.bytes[action.uniform_word % 2 * sizeof(action.constant)],
                sizeof(action.constant));
    action.uniform_word = -1;
  }
  return {action,
          static_cast<std::uint8_t>(call.result),
          {number_of(call.sources[0]), number_of(call.sources[1]), number_of(call.sources[2])},
          static_cast<std::int8_t>(call.join),
          call.needs_barrier};
}

/// A job with all that its kernel reads on the device.
class Launch {
 public:
  explicit Launch(const Job& job) : job_(job), plan_(job.pass, job.schedule.recipe) {
    const auto walk = std::make_unique<Walk>();
    tile(*walk);
    for (int operand = 0; operand < job.pass.operand_count(); ++operand) {
      operands_[operand] = plan_.place(session_, operand);
      walk->addresses[operand] = reinterpret_cast<std::uintptr_t>(operands_[operand]);
    }
    std::vector<WalkedCall> calls;
    for (std::size_t stage = 0; stage < job.schedule.stages.size(); ++stage) {
      for (const ScheduledCall& call : job.schedule.stages[stage]) {
        calls.push_back(walked(call, job.uniforms));
      }
      walk->calls_end[stage] = static_cast<std::uint32_t>(calls.size());
    }
    cores_ = walk->tiling.outline.cores;
    walk_ = upload(std::span(walk.get(), 1));
    if (!calls.empty()) calls_ = upload(std::span(calls));
  }

  void start() { launch_walker(cores_, walk_, calls_, session_.stream()); }

  void finish() {
    for (int output = 0; output < job_.pass.output_count(); ++output) {
      plan_.download(session_, output, operands_[output]);
    }
  }

  Session& session() { return session_; }

 private:
  void tile(Walk& walk) const {
    const Recipe& recipe = job_.schedule.recipe;
    const Platform platform = ask_platform();
    if (job_.box != nullptr) {
      const Problem problem = make_problem(recipe, plan_.merged(), platform);
      fill_tiling(problem, *job_.box, walk.tiling);
    } else if (!make_tiling(recipe, plan_.merged(), platform, walk.tiling)) {
      refuse<ValueError>(job_.who, "{} elements cannot be tiled for {} bytes of UB",
                         job_.pass.count(), platform.ub_bytes);
    }
    walk.counts = {static_cast<std::uint32_t>(recipe.slots.size()),
                   static_cast<std::uint32_t>(recipe.edges.size()),
                   static_cast<std::uint32_t>(recipe.joins.size()),
                   walk.tiling.stages[recipe.stages.size()].moves_end};
  }

  template <class T>
  std::byte* upload(std::span<T> items) {
    const auto bytes = std::as_bytes(items);
    return session_.upload(bytes.data(), std::ssize(bytes));
  }

  const Job& job_;
  DevicePlan plan_;
  Session session_;
  std::array<std::byte*, WalkerTiling::kOperands> operands_{};
  std::uint32_t cores_ = 0;
  std::byte* walk_ = nullptr;
  std::byte* calls_ = nullptr;
};

}  // namespace

void run(const Job& job) {
  Launch launch(job);
  launch.start();
  launch.finish();
}

double time_kernel(const Job& job) {
  constexpr int kLaunches = 20;
  Launch launch(job);
  launch.start();  // The first also loads the kernel.
  return launch.session().time([&launch] {
    for (int i = 0; i < kLaunches; ++i) launch.start();
  }) / kLaunches;
}

std::string describe(const Job& job, std::string_view backend, std::span<const std::string> names) {
  const Schedule& schedule = job.schedule;
  std::int64_t calls = 0;
  for (const std::vector<ScheduledCall>& stage : schedule.stages) calls += std::ssize(stage);
  const WidePlan plan = DevicePlan(job.pass, schedule.recipe).merged();
  return fmt::format("kernel: {} in {}\n", counted(calls, "vector call"),
                     counted(std::ssize(schedule.stages), "stage")) +
         describe_tiling(schedule.recipe, plan, ask_platform(), backend, names);
}

}  // namespace tilecast::ascend
