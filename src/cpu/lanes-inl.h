// Vector arithmetic for each element type. Every `Lanes` type offers:
//
//   Stored                   an element in memory
//   Value, kCount            `kCount` elements in the computing type
//   load, store<Streaming>   widen from memory, and round back to it
//   factor                   a factor, which is held in the computing type, in every lane
//   add, multiply

#if defined(TILECAST_CPU_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_LANES_INL_H
#undef TILECAST_CPU_LANES_INL_H
#else
#define TILECAST_CPU_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "core/float16.h"
#include "core/number.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Types that compute as they are stored. Integers are unsigned here, so that they wrap.
template <class T>
struct PlainLanes {
  using Stored = T;
  using Tag = hn::ScalableTag<T>;
  using Value = hn::Vec<Tag>;
  static constexpr int kCount = static_cast<int>(hn::MaxLanes(Tag()));

  static HWY_INLINE Value load(const T* from) { return hn::LoadU(Tag(), from); }

  template <bool Streaming>
  static HWY_INLINE void store(Value value, T* to) {
    if constexpr (Streaming) {
      hn::Stream(value, Tag(), to);
    } else {
      hn::StoreU(value, Tag(), to);
    }
  }

  static HWY_INLINE Value factor(const Element& element) {
    T value;
    std::memcpy(&value, element.bytes.data(), sizeof value);
    return hn::Set(Tag(), value);
  }

  static HWY_INLINE Value add(Value a, Value b) { return hn::Add(a, b); }

  static HWY_INLINE Value multiply(Value a, Value b) {
    if constexpr (sizeof(T) == 1) {
      return multiply_bytes(a, b);
    } else {
      return hn::Mul(a, b);
    }
  }

  /// `yes` where the condition byte is non-zero. Only lanes that move bits unchanged have this.
  static HWY_INLINE Value choose(const std::uint8_t* condition, Value yes, Value no) {
    const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), condition);
    return hn::IfThenElse(hn::Eq(widen(bytes), hn::Zero(Tag())), no, yes);
  }

 private:
  template <class Bytes>
  static HWY_INLINE Value widen(Bytes bytes) {
    if constexpr (sizeof(T) == 1) {
      return bytes;
    } else if constexpr (sizeof(T) == 8) {
      return hn::PromoteTo(Tag(), hn::PromoteTo(hn::Rebind<std::uint32_t, Tag>(), bytes));
    } else {
      return hn::PromoteTo(Tag(), bytes);
    }
  }

  /// x86 has no byte multiply, and older Highway does not emulate one.
  static HWY_INLINE Value multiply_bytes(Value a, Value b) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(Tag(), static_cast<T>(hn::GetLane(a) * hn::GetLane(b)));
#else
    const hn::Repartition<std::uint16_t, Tag> pairs;
    const auto low_byte = hn::Set(pairs, 0x00FF);
    const auto x = hn::BitCast(pairs, a);
    const auto y = hn::BitCast(pairs, b);
    const auto even = hn::And(hn::Mul(x, y), low_byte);
    const auto odd = hn::Mul(hn::ShiftRight<8>(x), hn::AndNot(low_byte, y));
    return hn::BitCast(Tag(), hn::Or(even, odd));
#endif
  }
};

struct BoolLanes : PlainLanes<std::uint8_t> {
  static HWY_INLINE Value load(const Stored* from) {
    return hn::Min(PlainLanes::load(from), hn::Set(Tag(), 1));
  }
  static HWY_INLINE Value add(Value a, Value b) { return hn::Or(a, b); }
  static HWY_INLINE Value multiply(Value a, Value b) { return hn::And(a, b); }
};

using FloatLanes = PlainLanes<float>;

/// A full vector of 16-bit floats widens into two of f32.
struct FloatPairLanes {
  using Stored = std::uint16_t;
  struct Value {
    FloatLanes::Value first;
    FloatLanes::Value second;
  };
  static constexpr int kHalf = FloatLanes::kCount;
  static constexpr int kCount = 2 * kHalf;

  static HWY_INLINE Value factor(const Element& element) {
    return {FloatLanes::factor(element), FloatLanes::factor(element)};
  }
  static HWY_INLINE Value add(Value a, Value b) {
    return {hn::Add(a.first, b.first), hn::Add(a.second, b.second)};
  }
  static HWY_INLINE Value multiply(Value a, Value b) {
    return {hn::Mul(a.first, b.first), hn::Mul(a.second, b.second)};
  }

 protected:
  using Floats = FloatLanes::Tag;
  using Bits = PlainLanes<Stored>;
};

/// For targets without the instructions. These are bound by the conversions, so they never stream.
template <float (*Widen)(std::uint16_t), std::uint16_t (*Narrow)(float)>
struct EmulatedLanes : FloatPairLanes {
  static HWY_INLINE Value load(const Stored* from) {
    std::array<float, kCount> wide;
    for (int i = 0; i < kCount; ++i) wide[i] = Widen(from[i]);
    return {FloatLanes::load(wide.data()), FloatLanes::load(wide.data() + kHalf)};
  }

  template <bool Streaming>
  static HWY_INLINE void store(Value value, Stored* to) {
    std::array<float, kCount> wide;
    FloatLanes::store<false>(value.first, wide.data());
    FloatLanes::store<false>(value.second, wide.data() + kHalf);
    for (int i = 0; i < kCount; ++i) to[i] = Narrow(wide[i]);
  }
};

// Highway's f16 conversions are right only where the hardware does them.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON
struct F16Lanes : FloatPairLanes {
  static HWY_INLINE Value load(const Stored* from) { return {widen(from), widen(from + kHalf)}; }

  template <bool Streaming>
  static HWY_INLINE void store(Value value, Stored* to) {
    Bits::store<Streaming>(hn::Combine(Bits::Tag(), narrow(value.second), narrow(value.first)), to);
  }

 private:
  using Halves = hn::Rebind<hwy::float16_t, Floats>;
  using HalfBits = hn::Rebind<Stored, Floats>;

  static HWY_INLINE FloatLanes::Value widen(const Stored* from) {
    return hn::PromoteTo(Floats(), hn::BitCast(Halves(), hn::LoadU(HalfBits(), from)));
  }
  static HWY_INLINE hn::Vec<HalfBits> narrow(FloatLanes::Value value) {
    return hn::BitCast(HalfBits(), hn::DemoteTo(Halves(), value));
  }
};
#else
using F16Lanes = EmulatedLanes<f16_to_f32, f32_to_f16>;
#endif

#if HWY_TARGET != HWY_SCALAR
/// `first` holds the even elements and `second` the odd ones, which needs no shuffle either way.
struct Bf16Lanes : FloatPairLanes {
  static HWY_INLINE Value load(const Stored* from) {
    const auto pairs = hn::BitCast(Words(), Bits::load(from));
    return {hn::BitCast(Floats(), hn::ShiftLeft<16>(pairs)),
            hn::BitCast(Floats(), hn::And(pairs, hn::Set(Words(), 0xFFFF0000)))};
  }

  /// NaN needs no care: it comes from a bf16 input, a factor or the hardware, all of which have
  /// nothing in their low 16 bits, so rounding cannot carry.
  template <bool Streaming>
  static HWY_INLINE void store(Value value, Stored* to) {
    const Bits::Tag halves;
    const auto even = hn::BitCast(halves, value.first);
    const auto odd = hn::BitCast(halves, value.second);
    const auto kept = hn::OddEven(odd, hn::ShiftRightLanes<1>(halves, even));
    const auto dropped = hn::OddEven(hn::ShiftLeftLanes<1>(halves, odd), even);
    // To nearest even: round up if dropped + (kept & 1) is more than half.
    const auto excess = hn::SaturatedSub(hn::Or(dropped, hn::And(kept, hn::Set(halves, 1))),
                                         hn::Set(halves, 0x8000));
    Bits::store<Streaming>(hn::Add(kept, hn::Min(excess, hn::Set(halves, 1))), to);
  }

 private:
  using Words = hn::RebindToUnsigned<Floats>;
};
#else
using Bf16Lanes = EmulatedLanes<bf16_to_f32, f32_to_bf16>;
#endif

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
