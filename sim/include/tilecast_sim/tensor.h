// Views of the Unified Buffer and of global memory.
#pragma once

#include "tilecast_sim/base.h"
#include "tilecast_sim/keywords.h"
#include "tilecast_sim/shape_info.h"

namespace tilecast_sim {

void load_scalar(const Local& from, void* value, uint32_t bytes, Site site);
void store_scalar(const Local& to, const void* value, uint32_t bytes, Site site);
void load_scalar(const Global& from, void* value, uint32_t bytes, Site site);
void store_scalar(const Global& to, const void* value, uint32_t bytes, Site site);

/// For `operator()`, whose result may be read or written: the instrumented access will tell which.
void* refer_to(const Local& element, uint32_t bytes, bool instrumented, Site site);
void* refer_to(const Global& element, uint32_t bytes, bool instrumented, Site site);

/// A host address whose low 32 bits are the address in UB.
uint64_t physical_address(const Local& tensor, Site site);

Local place_by_hand(bool in_ub, uint64_t address, uint64_t bytes, Site site);

/// A tag belongs to the buffer, and so passes through its queue.
void set_user_tag(const Local& tensor, int32_t tag, Site site);
int32_t user_tag(const Local& tensor, Site site);

void print_tensor(const Local& tensor, Type type, uint32_t element, uint32_t count, bool cpu_mode,
                  Site site);

#ifdef ASCENDC_CPU_DEBUG
constexpr bool kIsCpuMode = true;
#else
constexpr bool kIsCpuMode = false;
#endif

/// For what differs on Ascend 950 under the same name. The linker then tells the two apart.
#if TILECAST_ARCH == 3510
#define TILECAST_ONLY_ON_950 __attribute__((abi_tag("a5")))
#else
#define TILECAST_ONLY_ON_950
#endif

#ifdef TILECAST_SIM_INSTRUMENTED
#define TILECAST_SIM_SEES_POINTERS true
#else
#define TILECAST_SIM_SEES_POINTERS false
#endif

/// An operator cannot have a default argument, but its parameter's constructor can.
template <class Integer>
struct Subscript {
  template <class T>
  Subscript(const T& index, TILECAST_HERE) : value(static_cast<Integer>(index)), site(site) {}

  Integer value;
  Site site;
};

}  // namespace tilecast_sim

namespace AscendC {

enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;
using TTagType = int32_t;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

enum class CacheMode {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_LAST = 2,
  CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

}  // namespace AscendC

namespace tilecast_sim {

constexpr bool is_in_ub(AscendC::TPosition position) {
  return position == AscendC::TPosition::VECIN || position == AscendC::TPosition::VECOUT ||
         position == AscendC::TPosition::VECCALC;
}

#define TILECAST_NO_CUBE                                                                          \
  "tilecast simulates the vector core: Cube positions and memories (A1, B1, CO1, L1...) are out " \
  "of scope"

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(TPosition position, uint32_t address, uint32_t elements, TILECAST_HERE)
      : LocalTensor(tilecast_sim::place_by_hand(tilecast_sim::is_in_ub(position), address,
                                                (elements * kBits + 7) / 8, site),
                    position) {
    SetSize(elements);
  }
  LocalTensor(const tilecast_sim::Local& place, TPosition position)
      : place_(place), bytes_(place.end - place.begin), position_(position) {}

  /// For `z = x + y`: see vector_operators.h.
  template <class Expression>
  auto operator=(const Expression& expression) -> decltype(expression.tilecast_store(*this)) {
    expression.tilecast_store(*this);
  }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    // Like the hardware's, the address has 32 bits, so a negative offset steps back.
    const auto skipped = static_cast<uint32_t>(offset * kBits / 8);
    rest.place_.address = static_cast<uint32_t>(place_.address + skipped);
    rest.bytes_ -= skipped;
    return rest;
  }

  T& operator()(tilecast_sim::Subscript<uint32_t> index) const {
    return *static_cast<T*>(tilecast_sim::refer_to(element(index.value), sizeof(T),
                                                   TILECAST_SIM_SEES_POINTERS, index.site));
  }

  T GetValue(uint32_t index, TILECAST_HERE) const {
    T value;
    tilecast_sim::load_scalar(element(index), &value, sizeof value, site);
    return value;
  }

  template <class S>
  void SetValue(uint32_t index, const S value, TILECAST_HERE) const {
    const T converted = static_cast<T>(value);
    tilecast_sim::store_scalar(element(index), &converted, sizeof converted, site);
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> same(place_, position_);
    same.bytes_ = bytes_;
    return same;
  }

  /// The offset counts elements of `src`, whose length this takes whole.
  template <class U>
  void SetAddrWithOffset(LocalTensor<U>& src, uint32_t offset) {
    *this = src[offset].template ReinterpretCast<T>();
    bytes_ = src.GetLength();
  }

  uint64_t GetPhyAddr(uint32_t offset = 0, TILECAST_HERE) const {
    return tilecast_sim::physical_address((*this)[offset].place_, site);
  }

  uint32_t GetSize() const { return uint64_t{bytes_} * 8 / kBits; }
  void SetSize(uint32_t elements) { bytes_ = (elements * kBits + 7) / 8; }
  uint32_t GetLength() const { return bytes_; }
#if TILECAST_ARCH == 3510
  /// The vendor's source keeps the number as a length in bytes, but bounds the tensor by that many
  /// elements. Memory from a TPipe keeps the bounds of its buffer.
  TILECAST_ONLY_ON_950 void SetBufferLen(uint32_t elements) {
    bytes_ = elements;
    const uint64_t end = (place_.address + uint64_t{elements} * sizeof(T) + 31) / 32 * 32;
    if (place_.buffer == tilecast_sim::Local::kByHand)
      place_.end = end < UINT32_MAX ? static_cast<uint32_t>(end) : UINT32_MAX;
  }
#else
  /// The vendor's manual says elements in one place and bytes in another. Its source says bytes.
  void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
#endif
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }

  void SetShapeInfo(const ShapeInfo& info) { shape_ = tilecast_sim::keep_shape(info); }
  ShapeInfo GetShapeInfo() const { return shape_ != nullptr ? *shape_ : ShapeInfo(); }

  void SetUserTag(TTagType tag, TILECAST_HERE) { tilecast_sim::set_user_tag(place_, tag, site); }
  TTagType GetUserTag(TILECAST_HERE) const { return tilecast_sim::user_tag(place_, site); }

  void Print(TILECAST_HERE) const { Print(GetSize(), site); }
  void Print(uint32_t len, TILECAST_HERE) const {
    static_assert(tilecast_sim::type_of<T>() != tilecast_sim::Type::other, "Print shows numbers");
    tilecast_sim::print_tensor(place_, tilecast_sim::type_of<T>(), sizeof(T), len,
                               tilecast_sim::kIsCpuMode, site);
  }

  /// Not Ascend C: for the simulator's headers.
  const tilecast_sim::Local& tilecast_place() const { return place_; }

 private:
  template <class>
  friend class LocalTensor;

  static constexpr uint64_t kBits = tilecast_sim::element_bits<T>();

  tilecast_sim::Local element(uint32_t index) const {
    static_assert(kBits >= 8,
                  "tilecast has no scalar access to int4b_t: ReinterpretCast to int8_t");
    return (*this)[index].place_;
  }

  tilecast_sim::Local place_;
  uint32_t bytes_ = 0;
  TPosition position_ = TPosition::VECCALC;
  const ShapeInfo* shape_ = nullptr;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  /// The size is only what `GetSize` returns. Accesses are checked against the real allocation.
  void SetGlobalBuffer(__gm__ T* buffer, uint64_t elements) {
    SetGlobalBuffer(buffer);
    size_ = elements;
  }
  void SetGlobalBuffer(__gm__ T* buffer) { place_.address = reinterpret_cast<uint64_t>(buffer); }

  /// As with the vendor, the result keeps the whole tensor's size.
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.place_.address += offset * sizeof(T);
    return rest;
  }

  T& operator()(tilecast_sim::Subscript<uint64_t> index) const {
    return *static_cast<T*>(tilecast_sim::refer_to((*this)[index.value].place_, sizeof(T),
                                                   TILECAST_SIM_SEES_POINTERS, index.site));
  }

  T GetValue(uint64_t index, TILECAST_HERE) const {
    std::remove_const_t<T> value;
    tilecast_sim::load_scalar((*this)[index].place_, &value, sizeof value, site);
    return value;
  }

  void SetValue(uint64_t index, T value, TILECAST_HERE) {
    tilecast_sim::store_scalar((*this)[index].place_, &value, sizeof value, site);
  }

  const __gm__ T* GetPhyAddr() const { return GetPhyAddr(0); }
  __gm__ T* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<__gm__ T*>(place_.address + offset * sizeof(T));
  }

  uint64_t GetSize() const { return size_; }

  void SetShapeInfo(const ShapeInfo& info) { shape_ = tilecast_sim::keep_shape(info); }
  ShapeInfo GetShapeInfo() const { return shape_ != nullptr ? *shape_ : ShapeInfo(); }

  template <CacheRwMode rwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    place_.bypass_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    static_assert(TILECAST_ARCH == 3510 || tilecast_sim::never<U>(), TILECAST_PRODUCT
                  " has no GlobalTensor::ReinterpretCast: cast the pointer instead");
    GlobalTensor<U> same;
    same.place_ = place_;
    same.size_ = size_ * sizeof(T) / sizeof(U);
    return same;
  }

  /// Not Ascend C: for the simulator's headers.
  const tilecast_sim::Global& tilecast_place() const { return place_; }

 private:
  template <class>
  friend class GlobalTensor;

  tilecast_sim::Global place_;
  uint64_t size_ = 0;
  const ShapeInfo* shape_ = nullptr;
};

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
  static_assert(hard == Hardware::UB, TILECAST_NO_CUBE);

 public:
  template <TPosition pos, class T>
  LocalTensor<T> Alloc(uint32_t elements, TILECAST_HERE) {
    static_assert(tilecast_sim::is_in_ub(pos), TILECAST_NO_CUBE);
    const LocalTensor<T> tensor(pos, next_, elements, site);
    next_ += (tensor.GetLength() + 31) / 32 * 32;
    return tensor;
  }

  template <TPosition pos, class T, uint32_t elements>
  LocalTensor<T> Alloc(TILECAST_HERE) {
    return Alloc<pos, T>(elements, site);
  }

  template <class T>
  LocalTensor<T> Alloc(uint32_t elements, TILECAST_HERE) {
    return Alloc<TPosition::VECCALC, T>(elements, site);
  }

  template <class T, uint32_t elements>
  LocalTensor<T> Alloc(TILECAST_HERE) {
    return Alloc<TPosition::VECCALC, T>(elements, site);
  }

  uint32_t GetCurAddr() const { return next_; }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

/// The temporary space of a routine that cuts its work to fit: only the tensor's own length, and
/// not the rest of its buffer.
class Scratch {
 public:
  explicit Scratch(const AscendC::LocalTensor<uint8_t>& tensor) : place_(tensor.tilecast_place()) {
    const uint64_t end = place_.address + tensor.GetLength();
    if (end < place_.end) place_.end = static_cast<uint32_t>(end);
  }
  operator const Local*() const { return &place_; }

 private:
  Local place_;
};

}  // namespace tilecast_sim
