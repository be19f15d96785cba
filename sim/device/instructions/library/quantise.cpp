#include "tilecast_sim/quantise.h"

#include "sim/device/instructions/library/library_call.h"

namespace tilecast_sim {
namespace {

std::uint64_t scaled_bits(Type type) {
  if (type == Type::i4) return 4;
  if (type == Type::i8) return 8;
  if (type == Type::u64) return 64;
  return type == Type::f16 || type == Type::bf16 ? 16 : 32;
}

/// One operand: a tensor of any type that these calls take, or a number.
class ScaledOperand {
 public:
  ScaledOperand(const Core& core, LibraryCall& call, const char* name, Mode mode, const Factor& it,
                std::uint64_t count)
      : core_(core), it_(it), bits_(scaled_bits(it.type)) {
    if (it.tensor != nullptr) access_ = &call.add(name, mode, *it.tensor, (count * bits_ + 7) / 8);
  }

  float get(std::uint64_t i) const {
    if (access_ == nullptr) return it_.value;
    const std::byte* from = core_.ub(bit_of(i) / 8);
    switch (it_.type) {
      case Type::i4:
        return static_cast<std::int8_t>(Int4(load<std::uint8_t>(from) >> (i % 2 * 4)));
      case Type::i8:
        return load<std::int8_t>(from);
      case Type::i32:
        return static_cast<float>(load<std::int32_t>(from));
      case Type::u64:
        return load<float>(from);  // The scale is the low half.
      default:
        return static_cast<float>(Reals{core_, it_.type, it_.tensor->address}.get(i));
    }
  }

  /// That element `i` of this depends on element `j` of `source`.
  void list_flow(std::vector<Flow>& flows, std::uint64_t i, const ScaledOperand& source,
                 std::uint64_t j) const {
    if (source.access_ == nullptr) return;
    const Flow flow = {access_,          bit_of(i),    bits_, source.access_,
                       source.bit_of(j), source.bits_, 1};
    Flow* last = flows.empty() ? nullptr : &flows.back();
    if (last != nullptr && last->to == flow.to && last->from == flow.from &&
        last->to_address + last->count * bits_ == flow.to_address &&
        last->from_address + last->count * source.bits_ == flow.from_address) {
      ++last->count;
    } else {
      flows.push_back(flow);
    }
  }

 private:
  std::uint64_t bit_of(std::uint64_t i) const { return 8 * it_.tensor->address + i * bits_; }

  const Core& core_;
  Factor it_;
  std::uint64_t bits_;
  const Access* access_ = nullptr;
};

/// Where one element's result goes, and which factors it takes. Padding takes none.
struct ScaledPlace {
  std::uint64_t result;
  std::optional<std::uint64_t> channel;
};

struct ScaledOperands {
  ScaledOperands(Core& core, const char* name, const Scaling& it, std::uint64_t results,
                 std::uint64_t channels, Site site)
      : call(core, name, site),
        dst(core, call, "dst", Mode::write, {&it.dst, it.dst_type, 0}, results),
        src(core, call, "src", Mode::read, {&it.src, it.src_type, 0}, it.count),
        scale(core, call, "scale", Mode::read, it.scale, channels),
        offset(core, call, "offset", Mode::read, it.offset, channels),
        count(it.count) {}

  template <class PlaceOf>
  void list_flows(std::vector<Flow>& flows, const PlaceOf& place_of) const {
    for (std::uint64_t i = 0; i < count; ++i) dst.list_flow(flows, place_of(i).result, src, i);
    for (const ScaledOperand* factor : {&scale, &offset}) {
      for (std::uint64_t i = 0; i < count; ++i) {
        const ScaledPlace place = place_of(i);
        if (place.channel) dst.list_flow(flows, place.result, *factor, *place.channel);
      }
    }
  }

  LibraryCall call;
  ScaledOperand dst;
  ScaledOperand src;
  ScaledOperand scale;
  ScaledOperand offset;
  std::uint64_t count;
};

float in_half(double value) { return static_cast<float>(static_cast<half>(value)); }

std::int8_t nearest_int8(float value) {
  return static_cast<std::int8_t>(
      std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), -128.0F, 127.0F));
}

}  // namespace

void quantise(const Scaling& given, uint32_t channels, const AscendC::AscendQuantConfig& config,
              Site site) {
  Core& core = Core::enter(site);
  Scaling it = given;
  const bool by_channel = it.scale.tensor != nullptr;
  if (config.calcCount != 0 && (by_channel ? config.scaleCount : config.workLocalSize) != 0) {
    it.count = config.calcCount;
    channels = by_channel ? config.scaleCount : it.count;
  }
  if (it.count == 0) return;
  if (channels == 0 || it.count % channels != 0 ||
      (channels != it.count && channels % kBlockBytes != 0)) {
    core.error(Check::bad_parameter, site, "AscendQuant has {} elements and {} scales", it.count,
               channels)
        .fix("give whole rows, with a multiple of 32 scales for a row");
    return;
  }
  ScaledOperands data(core, "AscendQuant", it, it.count, channels, site);
  // The routine works in half, and narrows tensors of float factors where they lie.
  const auto narrowed = [&](const Factor& factor) {
    return Factor{factor.type == Type::f32 ? factor.tensor : nullptr, Type::f16, 0};
  };
  const ScaledOperand scales(core, data.call, "scale", Mode::write, narrowed(it.scale), channels);
  const ScaledOperand offsets(core, data.call, "offset", Mode::write, narrowed(it.offset),
                              channels);
  if (!data.call.borrow(it.scratch, 64, 2 * std::uint64_t{channels})) return;
  const auto list_flows = [&](std::vector<Flow>& flows) {
    data.list_flows(flows, [&](std::uint64_t i) { return ScaledPlace{i, i % channels}; });
    for (std::uint64_t i = 0; narrowed(it.scale).tensor != nullptr && i < channels; ++i) {
      scales.list_flow(flows, i, data.scale, i);
      offsets.list_flow(flows, i, data.offset, i);
    }
  };
  if (!data.call.issue(Family::cast, it.src_type == Type::f32 ? 8 : 6, list_flows)) return;
  for (std::uint64_t i = 0; i < it.count; ++i) {
    const double product =
        in_half(in_half(data.src.get(i)) * in_half(data.scale.get(i % channels)));
    store(core.ub(it.dst.address + i),
          nearest_int8(in_half(product + in_half(data.offset.get(i % channels)))));
  }
  for (const Local* tensor : {narrowed(it.scale).tensor, narrowed(it.offset).tensor}) {
    for (std::uint64_t i = 0; tensor != nullptr && i < channels; ++i)
      Reals{core, Type::f16, tensor->address}.set(i,
                                                  Reals{core, Type::f32, tensor->address}.get(i));
  }
}

void dequantise(const Scaling& it, AscendC::DequantParams shape, bool folds_one_row, Site site) {
  Core& core = Core::enter(site);
  if (it.count == 0 || shape.calCount == 0 || shape.calCount > shape.n ||
      it.count > std::uint64_t{shape.m} * shape.n || (shape.m > 1 && shape.n % 8 != 0)) {
    core.error(Check::bad_parameter, site,
               "AscendDequant has {} elements, in {} rows of {}, and {} scales", it.count, shape.m,
               shape.n, shape.calCount)
        .fix("give rows of a multiple of 8 elements, and no more scales than a row has elements");
    return;
  }
  const Reals y = {core, it.dst_type, it.dst.address};
  const std::uint64_t block = kBlockBytes / y.width();
  if (folds_one_row && shape.m == 1 && shape.calCount % block == 0 && shape.n % shape.calCount == 0)
    shape.n = shape.calCount;
  const std::uint64_t pitch = round_up(std::uint64_t{shape.n}, block);
  const auto place_of = [&](std::uint64_t i) {
    ScaledPlace place = {i / shape.n * pitch + i % shape.n, std::nullopt};
    if (i % shape.n < shape.calCount) place.channel = i % shape.n;
    return place;
  };
  ScaledOperands data(core, "AscendDequant", it, place_of(it.count - 1).result + 1, shape.calCount,
                      site);
  // The scales as floats, and then at least one row.
  const std::uint64_t scales = round_up(4 * std::uint64_t{shape.calCount}, kBlockBytes);
  if (!data.call.borrow(it.scratch, scales + 4ULL * shape.n, scales + 4ULL * it.count)) return;
  if (!data.call.issue(Family::cast, 3, [&](auto& flows) { data.list_flows(flows, place_of); }))
    return;
  for (std::uint64_t i = 0; i < it.count; ++i) {
    const ScaledPlace place = place_of(i);
    y.set(place.result, data.src.get(i) * (place.channel ? data.scale.get(*place.channel) : 1));
  }
}

void antiquantise(const Scaling& it, uint32_t k, uint32_t groups, bool is_transposed, Site site) {
  Core& core = Core::enter(site);
  const bool by_channel = it.scale.tensor != nullptr;
  if (!by_channel) k = 1;
  if (it.count == 0 || k == 0 || groups == 0 || it.count % k != 0 || k % groups != 0) {
    core.error(Check::bad_parameter, site,
               "AscendAntiQuant has {} elements, k = {} and {} scales for each channel", it.count,
               k, groups)
        .fix("make the size of src that of the matrix, with SetSize if its buffer is larger");
    return;
  }
  const std::uint64_t n = it.count / k;
  const std::uint64_t group = k / groups;
  const auto place_of = [&](std::uint64_t i) {
    return ScaledPlace{i, is_transposed ? i / group : i / n / group * n + i % n};
  };
  ScaledOperands data(core, "AscendAntiQuant", it, it.count, n * groups, site);
  // Halves are made in place. The rest goes through floats, 64 columns or some elements at a time.
  const bool is_half = it.dst_type == Type::f16;
  const bool by_columns = by_channel && is_transposed && k % 64 == 0 && k <= 2040;
  const std::uint64_t least = is_half ? 0 : by_columns ? 320 * n : kRepeatBytes;
  if (!data.call.borrow(it.scratch, least, by_columns ? 0 : 4ULL * it.count)) return;
  if (!data.call.issue(Family::multiply, is_half ? 3 : 9,
                       [&](auto& flows) { data.list_flows(flows, place_of); }))
    return;
  const Reals y = {core, it.dst_type, it.dst.address};
  for (std::uint64_t i = 0; i < it.count; ++i) {
    const std::uint64_t channel = place_of(i).channel.value_or(0);
    const float sum = data.src.get(i) + data.offset.get(channel);
    y.set(i, (is_half ? in_half(sum) : sum) * data.scale.get(channel));
  }
}

}  // namespace tilecast_sim
