// Reductions and histograms of registers.
#include <cmath>
#include <cstring>
#include <limits>

#include "sim/device/instructions/registers/compute/operands.h"
#include "sim/device/instructions/registers/compute/values.h"

namespace tilecast_sim::reg {
namespace {

using AscendC::ReduceType;

/// Each result comes from `size` lanes in a row.
struct Groups {
  std::uint32_t size;
  std::uint32_t count;
  std::uint32_t width;
  const Bits& mask;

  bool has(std::uint32_t lane) const { return test(mask, lane * width); }
};

/// The first NaN wins, and +0 is greater than -0.
template <class T>
bool is_beyond(bool seeks_greatest, T value, T best) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isunordered(value, best)) return !std::isnan(best);
    if (value == best)
      return std::signbit(value) != std::signbit(best) && std::signbit(best) == seeks_greatest;
  }
  return seeks_greatest ? value > best : value < best;
}

/// Returns the lane of the last group's extreme. A group with no lane gives the far end of the
/// range.
template <class T>
std::uint32_t find_extremes(bool seeks_greatest, const Groups& groups, const T* values, T* to) {
  using Limits = std::numeric_limits<T>;
  const T most = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T least = Limits::has_infinity ? static_cast<T>(-most) : Limits::min();
  std::uint32_t place = 0;
  for (std::uint32_t group = 0; group < groups.count; ++group) {
    bool is_empty = true;
    to[group] = seeks_greatest ? least : most;
    for (std::uint32_t i = group * groups.size; i < (group + 1) * groups.size; ++i) {
      if (!groups.has(i) || !(is_empty || is_beyond(seeks_greatest, values[i], to[group])))
        continue;
      to[group] = values[i];
      place = i;
      is_empty = false;
    }
  }
  return place;
}

/// In a binary tree, with each sum rounded to the type.
void sum_floats(Type type, bool saturates, const Groups& groups, const float* values,
                Floats& sums) {
  std::size_t count = std::size_t{groups.size} * groups.count;
  for (std::uint32_t i = 0; i < count; ++i) sums[i] = groups.has(i) ? values[i] : 0;
  Elements rounded;
  while (count > groups.count) {
    count /= 2;
    for (std::size_t i = 0; i < count; ++i) sums[i] = sums[2 * i] + sums[2 * i + 1];
    if (type == Type::f32) continue;
    round_floats(type, sums.data(), count, saturates, &rounded);
    as_floats(type, &rounded, count, sums);
  }
}

std::uint32_t reduce_floats(Type type, ReduceType kind, bool saturates, const Groups& groups,
                            const void* elements, Elements& to) {
  Floats room;
  Floats results;
  const float* values = as_floats(type, elements, std::size_t{groups.size} * groups.count, room);
  std::uint32_t place = 0;
  if (kind == ReduceType::SUM) {
    sum_floats(type, saturates, groups, values, results);
  } else {
    place = find_extremes(kind == ReduceType::MAX, groups, values, results.data());
  }
  round_floats(type, results.data(), groups.count, saturates, &to);
  return place;
}

template <class T>
void sum_integers(const Groups& groups, const T* values, std::size_t result_bytes, Elements& to) {
  for (std::uint32_t group = 0; group < groups.count; ++group) {
    std::uint64_t sum = 0;
    for (std::uint32_t i = group * groups.size; i < (group + 1) * groups.size; ++i) {
      if (groups.has(i)) sum += static_cast<std::uint64_t>(values[i]);
    }
    std::memcpy(&to.bytes[group * result_bytes], &sum, result_bytes);
  }
}

/// The bytes of the operand that could spoil a result.
Bits doubtful_bytes(const Bits& undefined, const Mask& mask, std::uint32_t width) {
  return (undefined & selected_bytes(mask.bits, width)) |
         selected_bytes(mask.trail.undefined, width);
}

}  // namespace

void reduce(Form form, ReduceType kind, Span span, std::uint32_t result_bytes, Register* dst,
            const Register* src, const Mask& mask, Site site) {
  Core& core = enter(form.name, site);
  const bool sums = kind == ReduceType::SUM;
  Trail trail = note_call(core, form, sums ? Work::reduce_sum : Work::reduce_extreme, &mask, src);
  const std::uint32_t width = lane_width(form);
  const std::uint32_t size = span == Span::pair ? 2 : (span == Span::block ? 32 : kBytes) / width;
  const Groups groups = {size, lane_count(form) / size, width, mask.bits};

  Elements room;
  Elements results = {};
  const void* elements = elements_of(form, src, room);
  std::uint32_t place = 0;
  if (is_floating(form.type)) {
    place =
        reduce_floats(form.type, kind, core.registers.saturates_floats, groups, elements, results);
  } else {
    with_integer(form.type, form.element_bytes, [&]<class T>(T) {
      const auto* values = static_cast<const T*>(elements);
      if (sums) return sum_integers(groups, values, result_bytes, results);
      place = find_extremes(kind == ReduceType::MAX, groups, values, results.as<T>());
    });
  }
  const bool has_place = !sums && span == Span::whole;
  if (has_place) results.bytes[result_bytes] = static_cast<std::uint8_t>(place);

  form.element_bytes = static_cast<std::uint8_t>(result_bytes);
  const std::uint32_t written = lane_width(form) * (has_place ? 2 : 1);
  for_each_run(doubtful_bytes(undefined_in(form, src), mask, width), [&](std::uint32_t begin,
                                                                         std::uint32_t end) {
    const std::uint32_t first = begin / width / size;
    const std::uint32_t last = (end - 1) / width / size;
    trail.undefined =
        trail.undefined | (first_bits((last + 1) * written) & ~first_bits(first * written));
  });
  write_lanes(form, dst, &results, nullptr, trail);
}

void count_values(std::uint32_t first_value, bool accumulates, Register& dst, const Register& src,
                  const Mask& mask, Site site) {
  constexpr Form kCounts = {"Histograms", Type::u16, 2, 1};
  Trail trail = note_call(enter(kCounts.name, site), kCounts, Work::reduce_sum, &mask, &src, &dst);
  trail.undefined = any(doubtful_bytes(src.trail.undefined, mask, 1))
                        ? kAllBits
                        : whole_lanes(dst.trail.undefined, 2);
  std::array<std::uint16_t, 256> counts = {};
  for (std::uint32_t i = 0; i < kBytes; ++i) counts[src.bytes[i]] += test(mask.bits, i) ? 1 : 0;
  for (std::size_t i = 1; accumulates && i < counts.size(); ++i) counts[i] += counts[i - 1];
  auto* totals = reinterpret_cast<std::uint16_t*>(dst.bytes);
  for (std::uint32_t i = 0; i < lane_count(kCounts); ++i) totals[i] += counts[first_value + i];
  dst.trail = trail;
}

}  // namespace tilecast_sim::reg
