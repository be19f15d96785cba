// The maths library: the true function, rounded once, with the vendor's demands on memory.
#include "tilecast_sim/maths.h"

#include <cmath>

#include "sim/device/instructions/library/support.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/elements.h"
#include "tilecast_sim/scratch_sizes.h"

namespace tilecast_sim {

struct Routine {
  const char* name;
  double (*function)(double x, double y);
  std::uint32_t passes;         ///< About how many instructions the vendor's takes.
  std::uint32_t float_scratch;  ///< About how many tensors of temporary space it takes.
  std::uint32_t half_scratch;
  bool works_in_place;  ///< By the vendor's documents.
};

namespace {

/// `std::lgamma` writes to a global variable, and blocks run in parallel.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// FasterGeluV2 takes a clipped parabola for the error function.
double parabolic_gelu(double x) {
  const double gap = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * gap * gap, x) + 0.5);
}

}  // namespace

namespace routines {

#define ROUTINE(Name, formula, ...) \
  const Routine k##Name = {         \
      #Name, [](double x, [[maybe_unused]] double y) -> double { return formula; }, __VA_ARGS__}

ROUTINE(Acos, std::acos(x), 50, 2, 6, false);
ROUTINE(Acosh, std::acosh(x), 6, 1, 4, false);
ROUTINE(Asin, std::asin(x), 48, 2, 6, false);
ROUTINE(Asinh, std::asinh(x), 25, 3, 3, false);
ROUTINE(Atan, std::atan(x), 70, 5, 12, false);
ROUTINE(Atanh, std::atanh(x), 6, 1, 4, false);
ROUTINE(Ceil, std::ceil(x), 1, 0, 2, false);
ROUTINE(ClampMax, x > y ? y : x, 1, 0, 0, false);
ROUTINE(ClampMin, x < y ? y : x, 1, 0, 0, false);
ROUTINE(Cos, std::cos(x), 38, 3, 8, false);
ROUTINE(Cosh, std::cosh(x), 6, 2, 6, false);
ROUTINE(Erf, std::erf(x), 25, 3, 8, false);
ROUTINE(Erfc, std::erfc(x), 50, 7, 16, false);
ROUTINE(Exp, std::exp(x), 35, 3, 8, false);
ROUTINE(FasterGelu, x / (1 + std::exp(-1.702 * x)), 4, 1, 1, true);
ROUTINE(FasterGeluV2, parabolic_gelu(x), 13, 3, 3, true);
ROUTINE(Floor, std::floor(x), 1, 0, 2, false);
ROUTINE(Fmod, std::fmod(x, y), 10, 1, 8, false);
ROUTINE(Frac, x - std::trunc(x), 2, 0, 4, false);
// The usual approximation by tanh, which is what the vendor documents.
ROUTINE(Gelu, x / (1 + std::exp(-1.5957691216057308 * (x + 0.044715 * x * x * x))), 13, 3, 3, true);
ROUTINE(Lgamma, log_gamma(x), 150, 8, 13, false);
ROUTINE(Log, std::log(x), 1, 0, 0, true);
ROUTINE(Log10, std::log10(x), 2, 0, 0, true);
ROUTINE(Log2, std::log2(x), 2, 0, 2, true);
ROUTINE(Power, std::pow(x, y), 40, 4, 14, false);
ROUTINE(Round, std::nearbyint(x), 1, 0, 2, true);
ROUTINE(Sigmoid, 1 / (1 + std::exp(-x)), 5, 1, 1, false);
ROUTINE(Sign, x > 0 ? 1 : x < 0 ? -1 : 0, 6, 3, 3, false);
ROUTINE(Silu, x / (1 + std::exp(-x)), 4, 0, 0, false);
ROUTINE(Sin, std::sin(x), 32, 3, 8, false);
ROUTINE(Sinh, std::sinh(x), 6, 1, 4, false);
ROUTINE(Swish, x / (1 + std::exp(-y * x)), 4, 0, 0, false);
ROUTINE(Tan, std::tan(x), 40, 4, 10, false);
ROUTINE(Tanh, std::tanh(x), 7, 1, 4, false);
ROUTINE(Trunc, std::trunc(x), 1, 0, 2, false);
ROUTINE(Xor, static_cast<int>(x) ^ static_cast<int>(y), 4, 1, 1, false);
const Routine kPlainExp = {"Exp", [](double x, double /*y*/) { return std::exp(x); }, 1, 0, 0,
                           true};

#undef ROUTINE

}  // namespace routines

namespace {

std::uint64_t size_of(Type type) { return lanewise::element_width(type) / 8; }

/// It wraps, as integer arithmetic does on the card.
std::uint32_t integer_power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  std::uint32_t result = 1;
  auto square = static_cast<std::uint32_t>(base);
  for (auto rest = static_cast<std::uint32_t>(exponent); rest != 0; rest /= 2, square *= square) {
    if (rest % 2 != 0) result *= square;
  }
  return result;
}

template <class T, class Function>
void compute(const Core& core, const Local& dst, Argument x, Argument y, std::uint64_t count,
             Function function) {
  const auto value = [&](Argument argument, std::uint64_t i) {
    return argument.tensor == nullptr
               ? argument.number
               : static_cast<double>(load<T>(core.ub(argument.tensor->address + i * sizeof(T))));
  };
  for (std::uint64_t i = 0; i < count; ++i)
    store(core.ub(dst.address + i * sizeof(T)), static_cast<T>(function(value(x, i), value(y, i))));
}

void compute_integer_powers(const Core& core, Type type, const Local& dst, Argument x, Argument y,
                            std::uint64_t count) {
  const auto value = [&](Argument argument, std::uint64_t i) {
    if (argument.tensor == nullptr) return static_cast<std::int64_t>(argument.number);
    return static_cast<std::int64_t>(
        lanewise::load_whole(type, core.ub(argument.tensor->address), i));
  };
  for (std::uint64_t i = 0; i < count; ++i)
    lanewise::store_whole(type, core.ub(dst.address), i, integer_power(value(x, i), value(y, i)),
                          false);
}

void check_source(Core& core, const Routine& routine, const Access& dst, const Access& src,
                  Site site) {
  if (dst.hull != src.hull) {
    forbid_overlap(core, routine.name, dst, src, site);
  } else if (!routine.works_in_place && !core.architecture().has_vector_registers) {
    core.warning(
            Check::bad_parameter, site,
            "{} runs in place, which the vendor does not support: the card's result may differ",
            routine.name)
        .fix("give the result a buffer of its own");
  }
}

/// The least temporary space with which the routine works. Most cut it into their tensors, and
/// round each down to 32 elements.
std::uint64_t least_scratch(const Routine& routine, Type type) {
  struct Exception {
    const Routine* routine;
    std::uint64_t for_float;
    std::uint64_t for_half;
  };
  using namespace routines;
  // Where isReuseSource or a precision flag lowers the need, this is the lower one.
  static constexpr std::array<Exception, 9> kExceptions = {{{&kAsinh, 384, 384},
                                                            {&kCos, 256, 512},
                                                            {&kErfc, 640, 768},
                                                            {&kExp, 64, 128},
                                                            {&kGelu, 96, 96},
                                                            {&kLgamma, 896, 1664},
                                                            {&kPower, 768, 896},
                                                            {&kSigmoid, 32, 32},
                                                            {&kSin, 256, 512}}};
  const auto* found = std::ranges::find(kExceptions, &routine, &Exception::routine);
  if (found != kExceptions.end()) return type == Type::f16 ? found->for_half : found->for_float;
  return 32 * size_of(type) * scratch_tensors(routine, size_of(type));
}

}  // namespace

void apply(const Routine& routine, Type type, const Local& dst, Argument x, Argument y,
           const Local* scratch, uint32_t count, Site site) {
  Core& core = Core::enter(site);
  if (&routine == &routines::kExp) core.require_call("Exp by a series", site);
  if (count == 0) return;
  const std::uint64_t element = size_of(type);
  const std::uint64_t bytes = count * element;
  std::array<Bursts, 4> bursts{};
  std::array<Access, 4> accesses{};
  std::size_t used = 0;
  const auto add = [&](const char* name, Mode mode, const Local& tensor,
                       std::uint64_t length) -> const Access& {
    bursts[used] = {tensor.address, length};
    accesses[used] = core.access(name, mode, tensor, {&bursts[used], 1});
    return accesses[used++];
  };
  add("dst", Mode::write, dst, bytes);
  if (x.tensor != nullptr)
    check_source(core, routine, accesses[0], add("src", Mode::read, *x.tensor, bytes), site);
  if (y.tensor != nullptr)
    check_source(core, routine, accesses[0], add("src1", Mode::read, *y.tensor, bytes), site);
  const std::size_t operands = used;
  // With vector registers, the temporaries stay in those.
  const std::uint64_t tensors = core.architecture().has_vector_registers
                                    ? 0
                                    : scratch_tensors(routine, type == Type::f16 ? 2 : 4);
  if (tensors != 0) {
    // With less room than it would like, the vendor's routine works in pieces.
    const std::optional<Local> space =
        find_scratch(core, scratch, least_scratch(routine, type), routine.name, site);
    if (!space) return;
    const Access& spoilt =
        add("sharedTmpBuffer", Mode::write, *space,
            std::min(space->end - space->address, tensors * round_up(bytes, kBlockBytes)));
    for (std::size_t i = 0; i < operands; ++i)
      forbid_overlap(core, routine.name, accesses[i], spoilt, site);
  }
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for (std::size_t i = 1; i < operands; ++i)
      add_move(list, accesses[0], dst.address, accesses[i], bursts[i].begin, bytes, element);
    if (tensors != 0) list.push_back(undefined(accesses[operands], bursts[operands].hull()));
  });
  core.registers.reset_mask({routine.name, site});
  if (!issue_within_ub(core, {routine.name,
                              site,
                              Pipe::vector,
                              Family::transcendental,
                              {accesses.data(), used},
                              &flows,
                              repeats_for(bytes),
                              count,
                              routine.passes,
                              true,
                              tensors != 0}))
    return;
  if (type == Type::f16) {
    compute<half>(core, dst, x, y, count, routine.function);
  } else if (type == Type::f32) {
    compute<float>(core, dst, x, y, count, routine.function);
  } else if (type == Type::bf16) {
    compute<bfloat16_t>(core, dst, x, y, count, routine.function);
  } else if (&routine == &routines::kXor) {
    compute<std::uint16_t>(core, dst, x, y, count, routine.function);
  } else {
    if (&routine != &routines::kPower) refuse_type(routine.name, type);
    compute_integer_powers(core, type, dst, x, y, count);
  }
}

Local free_space(Site site) {
  Core& core = Core::enter(site);
  const std::optional<Local> space =
      find_scratch(core, nullptr, kBlockBytes, "PopStackBuffer", site);
  if (!space) core.stop();
  return space.value_or(Local{});
}

uint32_t scratch_tensors(const Routine& routine, uint32_t element) {
  return element == 2 ? routine.half_scratch : routine.float_scratch;
}

}  // namespace tilecast_sim
