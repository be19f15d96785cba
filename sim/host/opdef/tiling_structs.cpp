// Macro-style tiling data: its layout on the host, and the same as plain structs for the kernel.
#include <array>
#include <charconv>

#include "sim/host/opdef/records.h"
#include "tilecast_sim/norm_tiling.h"

namespace tilecast_sim::host {
namespace {

#define NAME_OF(Name, FIELDS) #Name,
constexpr std::array kLibraryStructs = {TILECAST_NORM_TILINGS(NAME_OF) "SoftMaxTiling",
                                        "TopkTiling", "LogSoftMaxTiling", "RmsNormTiling"};
#undef NAME_OF

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

const optiling::TilingDef& member_of(const optiling::TilingDef& data, const TilingField& field) {
  return *reinterpret_cast<const optiling::TilingDef*>(reinterpret_cast<const char*>(&data) +
                                                       field.member);
}

std::string number_type(const TilingField& field) {
  if (field.kind == TilingField::kBool) return "bool";
  if (field.kind == TilingField::kFloat) return field.width == sizeof(float) ? "float" : "double";
  return (field.kind == TilingField::kSigned ? "int" : "uint") + std::to_string(8 * field.width) +
         "_t";
}

}  // namespace

bool add_tiling_struct(const char* type, optiling::TilingDef* (*make)()) {
  Registry::get().tiling_structs[type] = make;
  return true;
}

std::string Records::declare(const optiling::TilingDef& data, std::string& source) {
  // The kernel's library takes its own structs, so they must not be declared again.
  for (const std::string own : kLibraryStructs) {
    if (own != data.name_) continue;
    source += "#include \"tilecast_sim/library_tiling.h\"\n";
    return "alignas(8) " + own;
  }
  const std::string head = std::string("struct alignas(8) ") + data.name_ + " {\n";
  if (source.find(head) != std::string::npos) return data.name_;
  std::string body;
  for (const TilingField& field : data.fields_) {
    const std::string type = field.kind == TilingField::kStruct
                                 ? declare(member_of(data, field), source)
                                 : number_type(field);
    body += "  " + type + ' ' + field.name;
    body += field.count != 0 ? '[' + std::to_string(field.count) + "];\n" : ";\n";
  }
  source += head + body + "};\n";
  return data.name_;
}

opdef::TilingStructs tiling_structs(const std::string& type) {
  opdef::TilingStructs structs;
  for (const auto& [owner, make] : Registry::get().tiling_structs) {
    const std::string name =
        Records::declare(*std::unique_ptr<optiling::TilingDef>(make()), structs.source);
    if (owner == type) structs.name = name;
    if (!owner.starts_with(type + '_')) continue;
    uint64_t key = 0;
    const char* end = owner.data() + owner.size();
    const auto parsed = std::from_chars(owner.data() + type.size() + 1, end, key);
    if (parsed.ec == std::errc() && parsed.ptr == end) structs.by_key.emplace_back(key, name);
  }
  return structs;
}

}  // namespace tilecast_sim::host

namespace optiling {

using tilecast_sim::host::member_of;
using tilecast_sim::host::mistake;
using tilecast_sim::host::round_up;
using tilecast_sim::host::TilingField;

size_t TilingDef::tilecast_add(const char* name, TilingField::Kind kind, size_t width,
                               size_t count) {
  const size_t offset = round_up(end_, kind == TilingField::kStruct ? 8 : width);
  fields_.push_back({name, kind, width, count, offset, 0});
  end_ = offset + width * std::max<size_t>(count, 1);
  own_.resize(round_up(end_, 8) / 8);
  return offset;
}

size_t TilingDef::tilecast_add(const char* name, const TilingDef& member) {
  const size_t offset = tilecast_add(name, TilingField::kStruct, member.GetDataSize(), 0);
  fields_.back().member = reinterpret_cast<const char*>(&member) - reinterpret_cast<char*>(this);
  return offset;
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  if (GetDataSize() > capacity) {
    mistake("%s takes %zu bytes, but SaveToBuffer was given %zu", name_, GetDataSize(), capacity);
  }
  if (buffer == nullptr) mistake("SaveToBuffer was given a null pointer");
  if (GetDataSize() != 0) std::memmove(buffer, tilecast_at(0), GetDataSize());
  for (const TilingField& field : fields_) {
    if (field.kind != TilingField::kStruct) continue;
    member_of(*this, field).SaveToBuffer(static_cast<char*>(buffer) + field.offset, field.width);
  }
}

void TilingDef::SetDataPtr(void* data) {
  outside_ = data;
  for (const TilingField& field : fields_) {
    if (field.kind != TilingField::kStruct) continue;
    const_cast<TilingDef&>(member_of(*this, field))
        .SetDataPtr(data != nullptr ? tilecast_at(field.offset) : nullptr);
  }
}

}  // namespace optiling
