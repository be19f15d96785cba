// Turns a formula type into vector loops, for one instruction set.

#if defined(TILECAST_CPU_KERNEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_KERNEL_INL_H
#undef TILECAST_CPU_KERNEL_INL_H
#else
#define TILECAST_CPU_KERNEL_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <utility>

#include "core/dtype.h"
#include "core/formula.h"
#include "cpu/kernel.h"
#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

inline constexpr int kNoneHeld = -1;

/// Walks the inputs line by line and evaluates formulas on them. Input `Held` is loaded once a row.
template <class Lanes, unsigned Reads, int Held>
class Evaluator {
 public:
  using Value = typename Lanes::Value;
  using Stored = typename Lanes::Stored;
  static constexpr int kPerLine = kLineBytes / sizeof(Stored);

  HWY_INLINE Evaluator(const KernelInputs& inputs, std::int64_t first)
      : factors_(inputs.factors), held_(Lanes::factor(Element{})) {
    HWY_UNROLL(kMaxInputs)
    for (int i = 0; i < kMaxInputs; ++i) {
      if (((Reads >> i) & 1) == 0) continue;
      sources_[i] = inputs.sources[i];
      sources_[i].data += first * sources_[i].stride;
    }
  }

  HWY_INLINE void start_row() {
    if constexpr (Held != kNoneHeld) held_ = Lanes::load(elements<Stored>(Held));
  }

  /// From the end of a row of `lines`.
  HWY_INLINE void next_row(std::int64_t lines) {
    HWY_UNROLL(kMaxInputs)
    for (int i = 0; i < kMaxInputs; ++i) {
      if (((Reads >> i) & 1) != 0)
        sources_[i].data += sources_[i].row_step - lines * kPerLine * sources_[i].stride;
    }
  }

  HWY_INLINE void prefetch_lines() const {
    HWY_UNROLL(kMaxInputs)
    for (int i = 0; i < kMaxInputs; ++i) {
      if (moves(i)) prefetch(sources_[i].data, sources_[i].ahead);
    }
  }

  HWY_INLINE void next_line() {
    HWY_UNROLL(kMaxInputs)
    for (int i = 0; i < kMaxInputs; ++i) {
      if (moves(i)) sources_[i].data += kPerLine * sources_[i].stride;
    }
  }

  template <int I>
  HWY_INLINE Value evaluate(formula::Input<I> /*node*/, int at) const {
    if constexpr (I == Held) {
      return held_;
    } else {
      return Lanes::load(elements<Stored>(I) + at);
    }
  }

  template <int I>
  HWY_INLINE Value evaluate(formula::Factor<I> /*node*/, int /*at*/) const {
    return Lanes::factor(factors_[I]);
  }

  HWY_INLINE Value evaluate(formula::Zero /*node*/, int /*at*/) const {
    return Lanes::factor(Element{});
  }

  template <class A, class B>
  HWY_INLINE Value evaluate(formula::Sum<A, B> /*node*/, int at) const {
    return Lanes::add(evaluate(A(), at), evaluate(B(), at));
  }

  template <class A, class B>
  HWY_INLINE Value evaluate(formula::Product<A, B> /*node*/, int at) const {
    return Lanes::multiply(evaluate(A(), at), evaluate(B(), at));
  }

  template <int C, class A, class B>
  HWY_INLINE Value evaluate(formula::Choice<C, A, B> /*node*/, int at) const {
    static_assert(!formula::Choice<C, A, B>::kComputes, "a choice cannot hold arithmetic");
    return Lanes::choose(elements<std::uint8_t>(C) + at, evaluate(A(), at), evaluate(B(), at));
  }

 private:
  static constexpr bool moves(int input) { return ((Reads >> input) & 1) != 0 && input != Held; }

  template <class T>
  HWY_INLINE const T* elements(int input) const {
    return reinterpret_cast<const T*>(sources_[input].data);
  }

  // Copies, which the compiler can keep in registers: a store to the output cannot change them.
  std::array<Source, kMaxInputs> sources_;
  std::array<Element, kMaxFactors> factors_;
  Value held_;  ///< Never default-constructed, which GCC cannot compile for NEON.
};

template <class Formula, class Lanes, int Held, bool Streaming>
void loop(const KernelInputs& inputs, std::int64_t first, std::int64_t lines, std::byte* out) {
  using Walker = Evaluator<Lanes, Formula::kReads, Held>;
  Walker walker(inputs, first);
  const bool prefetches = Streaming || inputs.prefetches;
  const std::int64_t row_step = inputs.output_row_step;
  for (std::int64_t rows = inputs.rows; rows > 0; --rows, out += row_step) {
    walker.start_row();
    auto* to = reinterpret_cast<typename Lanes::Stored*>(out);
    for (const auto* end = to + lines * Walker::kPerLine; to != end; to += Walker::kPerLine) {
      for (int at = 0; at < Walker::kPerLine; at += Lanes::kCount) {
        Lanes::template store<Streaming>(walker.evaluate(Formula(), at), to + at);
      }
      if (prefetches) walker.prefetch_lines();
      walker.next_line();
    }
    walker.next_row(lines);
  }
}

/// Only the wide instruction sets get the variants that merely save time, since each is compiled
/// for every formula and type.
inline constexpr bool kTuned =
    HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON;

template <class Formula, class Lanes, int Held>
constexpr Kernel make_kernel() {
  constexpr bool can_stream = HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;
  return {&loop<Formula, Lanes, Held, false>, &loop<Formula, Lanes, Held, can_stream>};
}

/// Holding an input pays where arithmetic can take longer than memory: on the narrow types, which
/// have many elements to a line and must widen each one.
template <class Formula, class Lanes, int Input>
constexpr Kernel make_holding_kernel() {
  if constexpr (kTuned && Formula::kComputes && ((Formula::kReads >> Input) & 1) != 0) {
    return make_kernel<Formula, Lanes, Input>();
  } else {
    return {};
  }
}

template <class Formula, class Lanes, int... Inputs>
constexpr KernelSet make_kernels(std::integer_sequence<int, Inputs...> /*holdable*/ = {}) {
  return {make_kernel<Formula, Lanes, kNoneHeld>(),
          make_holding_kernel<Formula, Lanes, Inputs>()...};
}

/// A formula that only moves values works on their bits, which also keeps NaN payloads.
template <class Formula, class Computing, class Bits>
using LanesFor = std::conditional_t<Formula::kComputes, Computing, PlainLanes<Bits>>;

template <class Formula>
constexpr auto make_kernels_by_type() {
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  constexpr std::make_integer_sequence<int, kMaxInputs> any_input;
  std::array<KernelSet, kDTypes.size()> sets{};
  const auto set = [&sets](DType dtype, const KernelSet& kernels) {
    sets[index_of(dtype)] = kernels;
  };
  set(DType::f32, make_kernels<Formula, LanesFor<Formula, PlainLanes<float>, uint32_t>>());
  set(DType::f64, make_kernels<Formula, LanesFor<Formula, PlainLanes<double>, uint64_t>>());
  set(DType::f16, make_kernels<Formula, LanesFor<Formula, F16Lanes, uint16_t>>(any_input));
  set(DType::bf16, make_kernels<Formula, LanesFor<Formula, Bf16Lanes, uint16_t>>(any_input));
  set(DType::i8, make_kernels<Formula, PlainLanes<uint8_t>>(any_input));
  set(DType::u8, make_kernels<Formula, PlainLanes<uint8_t>>(any_input));
  set(DType::i16, make_kernels<Formula, PlainLanes<uint16_t>>());
  set(DType::i32, make_kernels<Formula, PlainLanes<uint32_t>>());
  set(DType::i64, make_kernels<Formula, PlainLanes<uint64_t>>());
  set(DType::boolean, make_kernels<Formula, BoolLanes>());
  return sets;
}

template <class Formula>
inline constexpr auto kKernelsByType = make_kernels_by_type<Formula>();

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
