// One call of a submission's `run_kernel`, and what came of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "sim/device/machine/finding.h"
#include "sim/listeners/timing/profile.h"

namespace tilecast::judge {

/// With the numbers that CANNJudge gives them.
enum class ContestType : std::int32_t {
  f32,
  f16,
  bf16,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  boolean
};

/// What outputs hold before the call. It is huge in every float type. The contest's template has
/// 0xA5, which is nearly 0 in f32 and bf16, and so passes for a result of 0 or a cleared output.
inline constexpr unsigned char kPoison = 0x7B;

/// Dense and row-major.
struct Tensor {
  ContestType type = ContestType::f32;
  std::vector<std::int64_t> shape;
  std::uint64_t bytes = 0;
  /// The caller's memory: an input's values, or where an output goes. Null drops an output.
  void* data = nullptr;
  std::string name{};  ///< For findings, such as "the input x1".
};

using IntegerList = std::vector<std::int64_t>;
using FloatList = std::vector<float>;
using Attribute = std::variant<bool, std::int64_t, float, std::string, IntegerList, FloatList>;

/// Nothing for a string or a list.
inline std::optional<double> number_in(const Attribute& attribute) {
  const auto number = []<class T>(const T& value) -> std::optional<double> {
    if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(value);
    return std::nullopt;
  };
  return std::visit(number, attribute);
}

struct OutputByte {
  std::size_t output = 0;
  std::uint64_t offset = 0;
};

struct Case {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  std::vector<Attribute> attributes;
  std::string chip;  ///< Empty for the environment's.
  int cores = 0;     ///< 0 for the chip's, or without a chip the environment's.
  bool wants_profiles = false;
  std::optional<OutputByte> watched;
  tilecast_sim::Detail detail = tilecast_sim::Detail::times;
  tilecast_sim::ProfileSink
      on_profile{};  ///< If set, it gets the profiles, and the result has none.
};

struct Writer {
  std::int64_t core = 0;
  tilecast_sim::SourceLine source;
};

/// Host code that does the kernel's work, or may.
struct HostWork {
  std::string message;
  tilecast_sim::SourceLine source;
};

/// What the simulator saw of a call.
struct Observations {
  std::vector<tilecast_sim::Finding> findings;
  std::vector<std::size_t> changed_inputs;
  std::int64_t launches = 0;
  std::optional<HostWork> host_result;  ///< Part of an output came from the host.
  std::optional<HostWork> host_read;    ///< The host fetched more of an input than tiling needs.
  std::vector<tilecast_sim::Profile> profiles;
  std::optional<Writer> writer;  ///< The last to write the watched byte, if any did.
};

struct Failure {
  /// The last is no fault of the submission, and never reaches a verdict.
  enum class Kind { compile_error, crash, time_limit, memory_limit, tiling, cannot_judge };

  Kind kind;
  std::string message;  ///< Completes "the submission ...".
};

/// As a verdict names the cause.
inline const char* name_of(Failure::Kind kind) {
  constexpr std::array kNames = {"compile-error", "crash", "time-limit", "memory-limit", "tiling"};
  return kNames.at(static_cast<std::size_t>(kind));
}

/// This machine is at fault, or the submission needs what is not simulated.
class CannotJudge : public std::runtime_error {
 public:
  explicit CannotJudge(const std::string& why) : std::runtime_error("cannot judge: " + why) {}
};

struct CaseResult {
  std::optional<Failure> failure;  ///< If set, there are no outputs, and only findings are seen.
  Observations seen;
  std::string printed;  ///< The start of what the submission, or its compiler, printed.
};

}  // namespace tilecast::judge
