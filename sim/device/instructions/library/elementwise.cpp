// Runs the functions of tilecast_sim/a5/elementwise.h.
#include "tilecast_sim/a5/elementwise.h"

#include <numbers>

#include "sim/device/instructions/lanes.h"
#include "sim/device/instructions/library/library_call.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/elements.h"

namespace tilecast_sim::lanewise {
namespace {

double digamma(double x) {
  constexpr double kPi = std::numbers::pi;
  if (x == 0) return -1 / x;
  if (x < 0)
    return x == std::floor(x) ? NAN : digamma(1 - x) - kPi / std::tan(kPi * std::fmod(x, 1));
  // The series for large arguments, after steps that make the argument large.
  double sum = 0;
  while (x < 10) sum -= 1 / x++;
  const double r = 1 / (x * x);
  return sum + std::log(x) - 0.5 / x - r * (1.0 / 12 - r * (1.0 / 120 - r * (1.0 / 252 - r / 240)));
}

double evaluate(Function function, double a, double b, double c) {
  // clang-format off
  switch (function) {
    case Function::rint: return std::nearbyint(a);
    case Function::fma: return std::fma(a, b, c);
    case Function::is_nan: return std::isnan(a) ? 1 : 0;
    case Function::is_inf: return std::isinf(a) ? 1 : 0;
    case Function::is_finite: return std::isfinite(a) ? 1 : 0;
    case Function::both: return a != 0 && b != 0 ? 1 : 0;
    case Function::either: return a != 0 || b != 0 ? 1 : 0;
    case Function::one_of: return (a != 0) != (b != 0) ? 1 : 0;
    case Function::neither: return a == 0 ? 1 : 0;
    case Function::sin: return std::sin(a);
    case Function::cos: return std::cos(a);
    case Function::hypot: return std::hypot(a, b);
    default: return digamma(a);
  }
  // clang-format on
}

std::uint32_t passes_of(Function function) {
  if (function >= Function::sin) return 30;
  return function == Function::rint || function == Function::fma ? 1 : 2;
}

class Sources {
 public:
  Sources(const Core& core, const Operand (&operands)[3]) : core_(core), operands_(operands) {}

  const void* place(std::size_t source, std::uint64_t i) const {
    const Operand& it = operands_[source];
    if (it.tensor == nullptr) return &it.scalar;
    return core_.ub(it.tensor->address + i * element_width(it.type) / 8);
  }

  /// It holds 64-bit integers exactly.
  long double value(std::size_t source, std::uint64_t i) const {
    const Type type = operands_[source].type;
    if (type == Type::other) return 0;
    if (is_integer(type)) return static_cast<long double>(load_whole(type, place(source, i), 0));
    return load_real(type, place(source, i), 0);
  }

  /// Which source `where` or `clamp` takes its result from.
  std::size_t choice(Function function, std::uint64_t i) const {
    if (function == Function::where) return value(2, i) != 0 ? 0 : 1;
    const auto is_nan = [&](std::size_t source) { return std::isnan(value(source, i)); };
    const std::size_t raised = is_nan(1) || value(1, i) > value(0, i) ? 1 : 0;
    return is_nan(2) || value(2, i) < value(raised, i) ? 2 : raised;
  }

 private:
  const Core& core_;
  const Operand (&operands_)[3];
};

}  // namespace

void map(Function function, const char* name, const Operand& dst, const Operand (&sources)[3],
         int64_t count, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = take_count(core, count, name, site).count;
  if (length == 0) return;
  const std::uint64_t width = element_width(dst.type);
  LibraryCall call(core, name, site);
  const Access& result = call.add("dst", Mode::write, *dst.tensor, length * width / 8);
  std::array<const Access*, 3> read{};
  for (std::size_t i = 0; i < read.size(); ++i) {
    constexpr std::array kNames = {"src0", "src1", "src2"};
    if (sources[i].tensor == nullptr) continue;
    read[i] = &call.add(kNames[i], Mode::read, *sources[i].tensor,
                        length * element_width(sources[i].type) / 8);
    // Narrowing in place overwrites only what has been read.
    if (read[i]->hull.begin != result.hull.begin || read[i]->hull.end < result.hull.end)
      call.keep_apart(result, *read[i]);
  }
  const Sources from(core, sources);
  const auto list_flows = [&](std::vector<Flow>& flows) {
    const auto add = [&](std::size_t source, std::uint64_t first, std::uint64_t elements) {
      if (read[source] == nullptr) return;
      const std::uint64_t bits = element_width(sources[source].type);
      flows.push_back({&result, 8 * result.hull.begin + first * width, width, read[source],
                       8 * read[source]->hull.begin + first * bits, bits, elements});
    };
    const bool chooses = function == Function::where && call.can_read();
    for (std::size_t source = chooses ? 2 : 0; source < read.size(); ++source)
      add(source, 0, length);
    for (std::uint64_t i = 0; chooses && i < length; ++i) add(from.choice(function, i), i, 1);
  };
  if (!call.issue(Family::routine, passes_of(function), list_flows)) return;
  for (std::uint64_t i = 0; i < length; ++i) {
    std::byte* to = core.ub(result.hull.begin + i * width / 8);
    if (function == Function::where || function == Function::clamp) {
      std::memmove(to, from.place(from.choice(function, i), i), width / 8);
      continue;
    }
    const auto value = [&](std::size_t source) {
      return static_cast<double>(from.value(source, i));
    };
    const double real = evaluate(function, value(0), value(1), value(2));
    if (is_integer(dst.type)) {
      store_whole(dst.type, to, 0, static_cast<Whole>(real), false);
    } else {
      store_real(dst.type, to, 0, real, core.registers.saturates_floats);
    }
  }
}

}  // namespace tilecast_sim::lanewise
