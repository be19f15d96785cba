// Macro-style tiling data. Fields lie in order at their natural alignment, and each struct is
// aligned and padded to 8 bytes. The kernel's build gets plain structs of the same layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "graph/types.h"
#include "securec.h"
#include "tilecast_sim/host/standard_headers.h"
#include "tilecast_sim/host/unique_name.h"

namespace tilecast_sim {
namespace host {

struct Records;

struct TilingField {
  enum Kind { kSigned, kUnsigned, kFloat, kBool, kStruct };

  const char* name;
  Kind kind;
  size_t width;
  /// 0 unless it is an array.
  size_t count;
  size_t offset;
  /// For a struct, where its object lies within the enclosing one.
  ptrdiff_t member;
};

template <typename T>
constexpr TilingField::Kind field_kind() {
  static_assert(std::is_arithmetic<T>::value || std::is_enum<T>::value,
                "a tiling field is a number: use TILING_DATA_FIELD_DEF_STRUCT for a struct");
  return std::is_same<T, bool>::value       ? TilingField::kBool
         : std::is_floating_point<T>::value ? TilingField::kFloat
         : std::is_unsigned<T>::value       ? TilingField::kUnsigned
                                            : TilingField::kSigned;
}

}  // namespace host
}  // namespace tilecast_sim

namespace optiling {

class TilingDef {
 public:
  virtual ~TilingDef() = default;

  size_t GetDataSize() const { return own_.size() * sizeof(uint64_t); }
  void SaveToBuffer(void* buffer, size_t capacity) const;
  /// From now on the fields live at `data`.
  void SetDataPtr(void* data);

 protected:
  explicit TilingDef(const char* name) : name_(name) {}

  /// These give the field's offset.
  size_t tilecast_add(const char* name, tilecast_sim::host::TilingField::Kind kind, size_t width,
                      size_t count);
  size_t tilecast_add(const char* name, const TilingDef& member);

  void* tilecast_at(size_t offset) const {
    void* data = outside_ != nullptr ? outside_ : const_cast<uint64_t*>(own_.data());
    return static_cast<char*>(data) + offset;
  }

 private:
  friend struct tilecast_sim::host::Records;

  const char* name_;
  std::vector<tilecast_sim::host::TilingField> fields_;
  size_t end_ = 0;
  std::vector<uint64_t> own_;
  void* outside_ = nullptr;
};

}  // namespace optiling

namespace tilecast_sim {
namespace host {

bool add_tiling_struct(const char* type, optiling::TilingDef* (*make)());

}  // namespace host
}  // namespace tilecast_sim

#define BEGIN_TILING_DATA_DEF(name)           \
  class name : public ::optiling::TilingDef { \
   public:                                    \
    name() : ::optiling::TilingDef(#name) {}  \
    explicit name(void* data) : name() { SetDataPtr(data); }

#define TILING_DATA_FIELD_DEF(type, field)                                                     \
  void set_##field(type value) { memcpy(tilecast_at(field##_offset_), &value, sizeof(type)); } \
  type get_##field() const {                                                                   \
    type value;                                                                                \
    memcpy(&value, tilecast_at(field##_offset_), sizeof(type));                                \
    return value;                                                                              \
  }                                                                                            \
  size_t field##_offset_ =                                                                     \
      tilecast_add(#field, ::tilecast_sim::host::field_kind<type>(), sizeof(type), 0);

#define TILING_DATA_FIELD_DEF_ARR(type, count, field)                                              \
  void set_##field(const type* values) { memmove(get_##field(), values, sizeof(type) * (count)); } \
  type* get_##field() const { return static_cast<type*>(tilecast_at(field##_offset_)); }           \
  size_t field##_offset_ =                                                                         \
      tilecast_add(#field, ::tilecast_sim::host::field_kind<type>(), sizeof(type), count);

#define TILING_DATA_FIELD_DEF_STRUCT(type, field) \
  type field;                                     \
  size_t field##_offset_ = tilecast_add(#field, field);

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(type, name)                     \
  static const bool TILECAST_UNIQUE_NAME __attribute__((unused)) = \
      ::tilecast_sim::host::add_tiling_struct(                     \
          #type, []() -> ::optiling::TilingDef* { return new name; });
