// Runs the calls of tilecast_sim/a5/scaling.h, in float.
#include "tilecast_sim/a5/scaling.h"

#include "sim/device/instructions/library/library_call.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/conversions.h"
#include "sim/device/instructions/vector/pieces.h"

namespace tilecast_sim::lanewise {
namespace {

/// Which scale and offset an element takes.
std::uint64_t part_at(const Scaling& it, std::uint64_t index) {
  const std::uint64_t row = index / it.columns;
  const std::uint64_t column = index % it.columns;
  if (it.parts == Scaling::Parts::tensor) return 0;
  if (it.parts == Scaling::Parts::channel) return column;
  if (it.parts == Scaling::Parts::token) return row;
  if (it.groups_rows) return row / it.group * it.columns + column;
  return row * (round_up(it.columns, it.group) / it.group) + column / it.group;
}

std::uint64_t bytes_for(const Operand& operand, std::uint64_t count) {
  return (count * element_width(operand.type) + 7) / 8;
}

std::vector<float> floats_of(const Core& core, const Operand& it, std::uint64_t count) {
  std::vector<float> values(count);
  const auto widen = [&](const void* from, float* to, std::size_t length) {
    if (it.type == Type::f32) {
      std::memcpy(to, from, length * sizeof(float));
    } else {
      convert({it.type, Type::f32, AscendC::RoundMode::CAST_RINT, false}, from, to, length);
    }
  };
  if (it.tensor != nullptr) {
    for_each_piece(count, [&](std::size_t first, std::size_t length) {
      widen(core.ub(it.tensor->address + bytes_for(it, first)), &values[first], length);
    });
  } else if (it.type != Type::other) {
    widen(&it.scalar, values.data(), 1);
    std::ranges::fill(values, float{values[0]});
  }
  return values;
}

void store_scaled(const Core& core, const Scaling& it, const std::vector<float>& values) {
  const bool is_half = it.dst.type == Type::f16 || it.dst.type == Type::bf16;
  const Conversion how = {Type::f32, it.dst.type, it.mode,
                          !is_half || core.registers.saturates_floats};
  for_each_piece(values.size(), [&](std::size_t first, std::size_t length) {
    std::byte* to = core.ub(it.dst.tensor->address + bytes_for(it.dst, first));
    if (it.dst.type == Type::f32) {
      std::memcpy(to, &values[first], length * sizeof(float));
    } else {
      convert(how, &values[first], to, length);
    }
  });
}

}  // namespace

void rescale(const Scaling& it, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t count =
      std::min<std::uint64_t>(std::uint64_t{it.rows} * it.columns, 1U << 30);
  if (count == 0) return;
  if (it.parts == Scaling::Parts::group && (it.group == 0 || it.group % 32 != 0)) {
    core.error(Check::bad_parameter, site, "{} has groupSize {}", it.name, it.group)
        .fix("use a positive multiple of 32");
    return;
  }
  const std::uint64_t parts = part_at(it, count - 1) + 1;
  LibraryCall call(core, it.name, site);
  const Access& dst = call.add("dst", Mode::write, *it.dst.tensor, bytes_for(it.dst, count));
  const Access& src = call.add("src", Mode::read, *it.src.tensor, bytes_for(it.src, count));
  call.keep_apart_or_same(dst, src, false);
  std::vector<std::pair<const Access*, std::uint64_t>> factors;
  for (const auto& [name, factor] :
       {std::pair("scale", it.scale), std::pair("offset", it.offset)}) {
    if (factor.tensor != nullptr)
      factors.emplace_back(&call.add(name, Mode::read, *factor.tensor, bytes_for(factor, parts)),
                           element_width(factor.type));
  }
  const auto list_flows = [&](std::vector<Flow>& flows) {
    const std::uint64_t width = element_width(it.dst.type);
    flows.push_back({&dst, 8 * dst.hull.begin, width, &src, 8 * src.hull.begin,
                     element_width(it.src.type), count});
    for (const auto& [factor, bits] : factors) {
      for (std::uint64_t i = 0; i < count; ++i)
        flows.push_back({&dst, 8 * dst.hull.begin + i * width, width, factor,
                         8 * factor->hull.begin + part_at(it, i) * bits, bits, 1});
    }
  };
  if (!call.issue(Family::cast, 4, list_flows)) return;
  std::vector<float> values = floats_of(core, it.src, count);
  const std::vector<float> scales = floats_of(core, it.scale, parts);
  const std::vector<float> offsets = floats_of(core, it.offset, parts);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t part = part_at(it, i);
    values[i] = it.adds_first ? (values[i] + offsets[part]) * scales[part]
                              : values[i] * scales[part] + offsets[part];
  }
  store_scaled(core, it, values);
}

}  // namespace tilecast_sim::lanewise
