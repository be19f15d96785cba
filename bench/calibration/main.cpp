// Models one published launch, for check.py and fit.py.
//
//   tilecast_calibration ARCHITECTURE [KERNEL [NAME=VALUE]...]
//
// Each line of the input is a set of constants, as NAME=VALUE, and gets a line with the time.
// Without a kernel, this prints the constants of the architecture's table.
#include <fmt/core.h>

#include <iostream>
#include <sstream>
#include <stdexcept>

#include "bench/calibration/trial.h"
#include "sim/listeners/timing/profiler.h"

namespace calibration {
namespace {

using namespace tilecast_sim;

const std::map<std::string, double Pace::*>& constants() {
  static const std::map<std::string, double Pace::*> kAll = {
      {"launch_us", &Pace::launch_us},
      {"counter_mode_cycles", &Pace::counter_mode_cycles},
      {"queue_call_cycles", &Pace::queue_call_cycles},
      {"scalar_load_cycles", &Pace::scalar_load_cycles},
      {"dma_call_cycles", &Pace::dma_call_cycles},
      {"core_bytes_per_cycle", &Pace::core_bytes_per_cycle},
      {"l2_latency_us", &Pace::l2_latency_us},
      {"hbm_latency_us", &Pace::hbm_latency_us},
      {"small_call_penalty", &Pace::small_call_penalty},
      {"turnaround_penalty", &Pace::turnaround_penalty},
      {"same_line_us", &Pace::same_line_us},
      {"function_start_cycles", &Pace::function_start_cycles},
      {"load_cycles", &Pace::load_cycles},
      {"steps_per_cycle", &Pace::steps_per_cycle},
      {"window", &Pace::window},
      {"forwarding_cycles", &Pace::forwarding_cycles},
      {"median_error", &Pace::median_error},
      {"ninth_decile_error", &Pace::ninth_decile_error}};
  return kAll;
}

std::pair<std::string, double> parse_setting(const std::string& word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos) throw std::invalid_argument("expected NAME=VALUE: " + word);
  return {word.substr(0, equals), std::stod(word.substr(equals + 1))};
}

const Architecture& parse_architecture(const std::string& number) {
  for (const Architecture& it : architectures()) {
    if (std::to_string(it.number) == number && it.pace != nullptr) return it;
  }
  throw std::invalid_argument("no architecture with timing data has the number " + number);
}

Pace parse_pace(const Architecture& architecture, const std::string& line) {
  Pace pace = architecture.pace();
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const auto [name, value] = parse_setting(word);
    if (!constants().contains(name)) throw std::invalid_argument("no constant is called " + name);
    pace.*constants().at(name) = value;
  }
  return pace;
}

Kernels kernels_for(const Architecture& architecture) {
  if (architecture.has_vector_registers) {
    Kernels kernels = calibration::dav_3510::vendor_kernels();
    kernels.merge(register_kernels());
    return kernels;
  }
  Kernels kernels = calibration::dav_2201::vendor_kernels();
  kernels.merge(third_party_kernels());
  kernels.merge(maximum_kernels());
  return kernels;
}

void prepare(const Kernels& kernels, const std::string& kernel, Trial& trial) {
  if (!kernels.contains(kernel)) throw std::invalid_argument("no kernel is called " + kernel);
  kernels.at(kernel)(trial);
}

/// Leaves L2 as an earlier launch of the same kernel would.
void warm_up(const Trial& trial) {
  constexpr std::uint64_t kPiece = 32 << 10;
  const auto read_all = [&] {
    const AscendC::LocalTensor<std::uint8_t> ub(AscendC::TPosition::VECIN, 0, kPiece);
    for (const Buffer& buffer : trial.buffers) {
      for (std::uint64_t at = 0; at < buffer.bytes(); at += kPiece) {
        const auto bytes = static_cast<std::uint32_t>(std::min(kPiece, buffer.bytes() - at));
        AscendC::DataCopyPad(ub, buffer.as<std::uint8_t>()[at],
                             AscendC::DataCopyExtParams(1, bytes, 0, 0, 0), {});
      }
    }
  };
  launch(1, read_all, /*may_race=*/true);
}

double time_of(const Profile& profile, const Trial& trial) {
  if (trial.number("vector_busy") != 0)
    return profile.busy_us[index_of(Pipe::vector)] * trial.divisor();
  const double running = (profile.microseconds - profile.launch_us) * trial.divisor();
  return running + (trial.number("loop_only") != 0 ? 0 : profile.launch_us);
}

void print_times(const Architecture& architecture, const std::string& kernel, Trial& trial,
                 std::vector<Pace> paces) {
  static Chip chip = *architecture.chips.begin();
  chip.vector_cores = static_cast<int>(trial.number("cores", chip.vector_cores));
  chip.megahertz = static_cast<int>(trial.number("megahertz", chip.megahertz));
  chip.l2_mib = std::max(1, chip.l2_mib / static_cast<int>(trial.divisor() * trial.share()));
  use_chip(chip);
  prepare(kernels_for(architecture), kernel, trial);
  // One run serves all the sets of constants.
  std::deque<Profiler> profilers;
  std::deque<Listening> listenings;
  for (Pace& pace : paces) {
    pace.hbm_bandwidth /= trial.share();
    pace.l2_bandwidth /= trial.share();
    pace.turnaround_window_bytes /= trial.share();
    listenings.emplace_back(profilers.emplace_back(pace));
  }
  if (trial.number("warm") != 0) warm_up(trial);
  launch(trial.blocks, trial.kernel, trial.may_race);
  for (Profiler& profiler : profilers)
    fmt::print("{}\n", time_of(profiler.take_profiles().back(), trial));
}

}  // namespace
}  // namespace calibration

int main(int argc, char** argv) try {
  using namespace calibration;
  const Architecture& architecture = parse_architecture(argc > 1 ? argv[1] : "");
  if (argc == 2) {
    const Pace pace = architecture.pace();
    for (const auto& [name, member] : constants()) fmt::print("{}={}\n", name, pace.*member);
    return 0;
  }
  Trial trial;
  for (int i = 3; i < argc; ++i) trial.arguments.insert(parse_setting(argv[i]));
  if (trial.divisor() * trial.share() == 0)
    throw std::invalid_argument("the divisor or the share is 0");
  std::vector<Pace> paces;
  for (std::string line; std::getline(std::cin, line);)
    paces.push_back(parse_pace(architecture, line));
  print_times(architecture, argv[2], trial, paces);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
