// Dtypes, shapes, formats and the chip, as a layer asks about them.
#include <fmt/format.h>

#include "acl/acl.h"
#include "aclnn/opdev/platform.h"
#include "aclnn/opdev/shape_utils.h"
#include "graph/utils/type_utils.h"

namespace op {
namespace {

enum class Kind { boolean, integer, floating, complex };

Kind kind_of(DataType dtype) {
  if (IsComplexType(dtype)) return Kind::complex;
  if (IsFloatingType(dtype)) return Kind::floating;
  return dtype == ge::DT_BOOL ? Kind::boolean : Kind::integer;
}

bool has_promotions(DataType dtype) {
  return (IsNumberType(dtype) || dtype == ge::DT_BOOL) &&
         !CheckType(dtype, {ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
}

DataType complex_for(DataType real) {
  if (real == ge::DT_FLOAT16) return ge::DT_COMPLEX32;
  return real == ge::DT_DOUBLE ? ge::DT_COMPLEX128 : ge::DT_COMPLEX64;
}

struct Family {
  const char* prefix;
  SocVersion version;
};

constexpr std::array<Family, 5> kFamilies = {{{"Ascend910B", SocVersion::ASCEND910B},
                                              {"Ascend910_93", SocVersion::ASCEND910_93},
                                              {"Ascend950", SocVersion::ASCEND950},
                                              {"Ascend310P", SocVersion::ASCEND310P},
                                              {"Ascend310B", SocVersion::ASCEND310B}}};

}  // namespace

bool CanCast(DataType from, DataType to) { return kind_of(from) <= kind_of(to); }

DataType PromoteType(DataType a, DataType b) {
  if (a == b) return a;
  if (!has_promotions(a) || !has_promotions(b)) return ge::DT_UNDEFINED;
  if (kind_of(a) > kind_of(b)) std::swap(a, b);
  if (IsFloatingType(a) && IsComplexType(b)) return PromoteType(complex_for(a), b);
  if (kind_of(a) != kind_of(b)) return b;
  if (TypeSize(a) != TypeSize(b)) return TypeSize(a) > TypeSize(b) ? a : b;
  return IsFloatingType(a) ? ge::DT_FLOAT : ge::DT_INT16;
}

void ToShape(const int64_t* dims, uint64_t rank, Shape& shape) {
  shape.SetDimNum(rank);
  for (uint64_t axis = 0; axis < rank; ++axis) shape[axis] = dims[axis];
}

ShapeVector ToShapeVector(const Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.resize(shape.GetDimNum());
  uint64_t stride = 1;  // Unsigned, so that an absurd shape is an error later and not UB now.
  for (size_t axis = strides.size(); axis-- > 0;) {
    strides[axis] = static_cast<int64_t>(stride);
    stride *= static_cast<uint64_t>(shape[axis]);
  }
}

bool BroadcastInferShape(const Shape& a, const Shape& b, Shape& result) {
  if (a.GetDimNum() < b.GetDimNum()) return BroadcastInferShape(b, a, result);
  Shape both = a;
  for (size_t axis = 0; axis < b.GetDimNum(); ++axis) {
    int64_t& dim = both[a.GetDimNum() - b.GetDimNum() + axis];
    if (dim == 1) dim = b[axis];
    if (b[axis] != 1 && b[axis] != dim) return false;
  }
  result = both;
  return true;
}

bool Validate(const aclTensor* tensor) {
  if (tensor->is_empty()) return true;
  int64_t lowest = tensor->offset;
  int64_t highest = tensor->offset;
  for (size_t axis = 0; axis < tensor->shape.size(); ++axis) {
    const int64_t stride = tensor->strides.at(axis);
    (stride < 0 ? lowest : highest) += (tensor->shape[axis] - 1) * stride;
  }
  return lowest >= 0 && highest < tensor->Size();
}

bool IsPrivateFormat(Format format) {
  const std::string_view name = ge::GetFormatName(format);
  return name.find("FRACTAL") != std::string_view::npos ||
         name.find("C0") != std::string_view::npos;
}

ge::AscendString ToString(DataType dtype) { return ge::TypeUtils::DataTypeToAscendString(dtype); }
ge::AscendString ToString(Format format) { return ge::TypeUtils::FormatToAscendString(format); }
ge::AscendString ToString(const Shape& shape) { return ToString(ToShapeVector(shape)); }

ge::AscendString ToString(const Strides& strides) {
  return fmt::format("[{}]", fmt::join(strides, ", ")).c_str();
}

ge::AscendString ToString(const std::initializer_list<DataType>& dtypes) {
  std::vector<std::string> names;
  for (const DataType dtype : dtypes) names.emplace_back(ToString(dtype).GetString());
  return fmt::format("[{}]", fmt::join(names, ", ")).c_str();
}

ge::AscendString ToString(SocVersion version) {
  const auto* found = std::ranges::find(kFamilies, version, &Family::version);
  return found != kFamilies.end() ? found->prefix : "a chip that is not simulated";
}

std::string PlatformInfo::GetSocLongVersion() const { return aclrtGetSocName(); }

SocVersion PlatformInfo::GetSocVersion() const {
  for (const Family& family : kFamilies) {
    if (GetSocLongVersion().starts_with(family.prefix)) return family.version;
  }
  return SocVersion::RESERVED_VERSION;
}

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info;
  return info;
}

}  // namespace op
