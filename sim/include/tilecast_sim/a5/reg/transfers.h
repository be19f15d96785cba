// Loads and stores between UB and registers, under their new and their old names.
#pragma once

#include "tilecast_sim/a5/reg/core.h"
#include "tilecast_sim/a5/reg/memory.h"

namespace tilecast_sim {
namespace reg {

constexpr int registers_of(AscendC::Reg::LoadDist dist) {
  using Dist = AscendC::Reg::LoadDist;
  return dist == Dist::DIST_DINTLV_B8 || dist == Dist::DIST_DINTLV_B16 ||
                 dist == Dist::DIST_DINTLV_B32
             ? 2
             : 1;
}

constexpr int registers_of(AscendC::Reg::StoreDist dist) {
  using Dist = AscendC::Reg::StoreDist;
  return dist == Dist::DIST_INTLV_B8 || dist == Dist::DIST_INTLV_B16 || dist == Dist::DIST_INTLV_B32
             ? 2
             : 1;
}

constexpr bool is_barrier(AscendC::Reg::MemType from, AscendC::Reg::MemType to) {
  using Type = AscendC::Reg::MemType;
  switch (from) {
    case Type::VEC_STORE:
      return to != Type::VEC_ALL && to != Type::SCALAR_ALL;
    case Type::VEC_LOAD:
      return to == Type::VEC_STORE || to == Type::SCALAR_STORE;
    case Type::SCALAR_STORE:
      return to == Type::VEC_LOAD || to == Type::VEC_STORE;
    case Type::SCALAR_LOAD:
      return to == Type::VEC_STORE;
    case Type::VEC_ALL:
      return to == Type::VEC_ALL || to == Type::SCALAR_ALL;
    default:
      return to == Type::VEC_ALL;
  }
}

/// For elements T in UB, data in a register U, and indices in a register V.
template <class T, class U, class V>
struct IndexingOf {
  using Index = typename V::ActualT;
  static_assert(sizeof(T) <= 2 ? std::is_same<Index, uint16_t>::value
                               : std::is_same<Index, uint32_t>::value ||
                                     (sizeof(T) == 8 && std::is_same<Index, uint64_t>::value),
                "indices are uint16_t for 8 and 16 bits, uint32_t for 32 bits, and uint32_t or "
                "uint64_t for 64 bits");
  static_assert(sizeof(typename U::ActualT) == sizeof(T) ||
                    (sizeof(T) == 1 && sizeof(typename U::ActualT) == 2),
                "the register's elements must be as wide as those in UB, or 16 bits for 8");
  static constexpr Indexing kValue = {sizeof(T), sizeof(T) == 1 ? 2 : sizeof(T) / U::REG_NUM,
                                      sizeof(Index) / V::REG_NUM, U::REG_NUM};
  static_assert(kValue.index_bytes <= kValue.lane_bytes, "the index has fewer lanes than the data");
};

#if __cplusplus < 201703L
template <class T, class U, class V>
constexpr Indexing IndexingOf<T, U, V>::kValue;
#endif

}  // namespace reg
}  // namespace tilecast_sim

// These are macros, since even an inlined function costs copies in a kernel built without
// optimisation. They use the names of the template that they stand in.
#define TILECAST_SAME_TYPE(Name)                                               \
  static_assert(std::is_same<std::remove_cv_t<T>, typename U::ActualT>::value, \
                #Name " needs a pointer and a register of one type")
#define TILECAST_ONE_REGISTER(Name) \
  TILECAST_SAME_TYPE(Name);         \
  static_assert(U::REG_NUM == 1, "this form of " #Name " takes only RegTraitNumOne")
#define TILECAST_CHECK_MODE(Name, count)                                           \
  TILECAST_SAME_TYPE(Name);                                                        \
  static_assert(                                                                   \
      tilecast_sim::reg::registers_of(dist) == (count) && (count)*U::REG_NUM <= 2, \
      #Name " takes two single registers in the DINTLV and INTLV modes, and one in the others")
#define TILECAST_LOAD(Name, first, second, count, offset)                                        \
  TILECAST_CHECK_MODE(Name, count);                                                              \
  tilecast_sim::reg::load_aligned((first).reg, second, src, offset, dist, sizeof(T), U::REG_NUM, \
                                  #Name, site)
#define TILECAST_STORE(Name, first, second, count, offset)                                  \
  TILECAST_CHECK_MODE(Name, count);                                                         \
  tilecast_sim::reg::store_aligned(dst, offset, (first).reg, second, mask, dist, sizeof(T), \
                                   U::REG_NUM, #Name, site)

// A step moves the pointer afterwards, or else is an offset for this call alone.
#define TILECAST_UPDATES (post == PostLiteral::POST_MODE_UPDATE)
#define TILECAST_OFFSET(step) (TILECAST_UPDATES ? 0 : (step)*int64_t{sizeof(T)})
#define TILECAST_ADVANCE(pointer, step) \
  if (TILECAST_UPDATES) (pointer) += (step)
#define TILECAST_BLOCKS(count) (static_cast<int16_t>(count) * int64_t{32 / sizeof(T)})

#define TILECAST_ALIGNED_LOADS(Name)                                                               \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                   \
  TILECAST_THIN void Name(U& dst, T* src, TILECAST_HERE) {                                         \
    TILECAST_LOAD(Name, dst, nullptr, 1, 0);                                                       \
  }                                                                                                \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>                   \
  TILECAST_THIN void Name(U& dst, T* src, AddrReg offset, TILECAST_HERE) {                         \
    TILECAST_LOAD(Name, dst, nullptr, 1, offset.bytes);                                            \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, class U> \
  TILECAST_THIN void Name(U& dst, T*& src, int32_t step, TILECAST_HERE) {                          \
    TILECAST_LOAD(Name, dst, nullptr, 1, TILECAST_OFFSET(step));                                   \
    TILECAST_ADVANCE(src, step);                                                                   \
  }                                                                                                \
  template <class T = DefaultType, LoadDist dist, class U>                                         \
  TILECAST_THIN void Name(U& even, U& odd, T* src, TILECAST_HERE) {                                \
    TILECAST_LOAD(Name, even, odd.reg, 2, 0);                                                      \
  }                                                                                                \
  template <class T = DefaultType, LoadDist dist, class U>                                         \
  TILECAST_THIN void Name(U& even, U& odd, T* src, AddrReg offset, TILECAST_HERE) {                \
    TILECAST_LOAD(Name, even, odd.reg, 2, offset.bytes);                                           \
  }                                                                                                \
  template <class T = DefaultType, PostLiteral post, LoadDist dist, class U>                       \
  TILECAST_THIN void Name(U& even, U& odd, T*& src, int32_t step, TILECAST_HERE) {                 \
    TILECAST_LOAD(Name, even, odd.reg, 2, TILECAST_OFFSET(step));                                  \
    TILECAST_ADVANCE(src, step);                                                                   \
  }                                                                                                \
  template <class T = DefaultType, DataCopyMode mode, class U>                                     \
  TILECAST_THIN void Name(U& dst, T* src, uint32_t block_stride, const MaskReg& mask,              \
                          TILECAST_HERE) {                                                         \
    TILECAST_ONE_REGISTER(Name);                                                                   \
    tilecast_sim::reg::load_blocks(dst.reg, src, 0, block_stride, mask, sizeof(T), #Name, site);   \
  }                                                                                                \
  template <class T = DefaultType, DataCopyMode mode, PostLiteral post, class U>                   \
  TILECAST_THIN void Name(U& dst, T*& src, uint32_t block_stride, uint32_t repeat_stride,          \
                          const MaskReg& mask, TILECAST_HERE) {                                    \
    TILECAST_ONE_REGISTER(Name);                                                                   \
    const int64_t step = TILECAST_BLOCKS(repeat_stride);                                           \
    tilecast_sim::reg::load_blocks(dst.reg, src, TILECAST_OFFSET(step), block_stride, mask,        \
                                   sizeof(T), #Name, site);                                        \
    TILECAST_ADVANCE(src, step);                                                                   \
  }                                                                                                \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                          \
  TILECAST_THIN void Name(MaskReg& dst, T* src, TILECAST_HERE) {                                   \
    tilecast_sim::reg::load_mask(dst, src, 0, dist, #Name, site);                                  \
  }                                                                                                \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                          \
  TILECAST_THIN void Name(MaskReg& dst, T* src, AddrReg offset, TILECAST_HERE) {                   \
    tilecast_sim::reg::load_mask(dst, src, offset.bytes, dist, #Name, site);                       \
  }                                                                                                \
  template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                        \
  TILECAST_THIN void Name(MaskReg& dst, T*& src, int32_t bytes, TILECAST_HERE) {                   \
    tilecast_sim::reg::load_mask(dst, src, TILECAST_UPDATES ? 0 : bytes, dist, #Name, site);       \
    TILECAST_ADVANCE(src, bytes / int32_t{sizeof(T)});                                             \
  }

#define TILECAST_ALIGNED_STORES(Name)                                                             \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                \
  TILECAST_THIN void Name(T* dst, U& src, const MaskReg& mask, TILECAST_HERE) {                   \
    TILECAST_STORE(Name, src, nullptr, 1, 0);                                                     \
  }                                                                                               \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                \
  TILECAST_THIN void Name(T* dst, U& src, AddrReg offset, const MaskReg& mask, TILECAST_HERE) {   \
    TILECAST_STORE(Name, src, nullptr, 1, offset.bytes);                                          \
  }                                                                                               \
  template <class T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM,       \
            class U>                                                                              \
  TILECAST_THIN void Name(T*& dst, U& src, int32_t step, const MaskReg& mask, TILECAST_HERE) {    \
    TILECAST_STORE(Name, src, nullptr, 1, TILECAST_OFFSET(step));                                 \
    TILECAST_ADVANCE(dst, step);                                                                  \
  }                                                                                               \
  template <class T = DefaultType, StoreDist dist, class U>                                       \
  TILECAST_THIN void Name(T* dst, U& even, U& odd, const MaskReg& mask, TILECAST_HERE) {          \
    TILECAST_STORE(Name, even, odd.reg, 2, 0);                                                    \
  }                                                                                               \
  template <class T = DefaultType, StoreDist dist, class U>                                       \
  TILECAST_THIN void Name(T* dst, U& even, U& odd, AddrReg offset, const MaskReg& mask,           \
                          TILECAST_HERE) {                                                        \
    TILECAST_STORE(Name, even, odd.reg, 2, offset.bytes);                                         \
  }                                                                                               \
  template <class T = DefaultType, DataCopyMode mode, class U>                                    \
  TILECAST_THIN void Name(T* dst, U& src, uint32_t block_stride, const MaskReg& mask,             \
                          TILECAST_HERE) {                                                        \
    TILECAST_ONE_REGISTER(Name);                                                                  \
    tilecast_sim::reg::store_blocks(dst, 0, src.reg, block_stride, mask, sizeof(T), #Name, site); \
  }                                                                                               \
  template <class T = DefaultType, DataCopyMode mode, PostLiteral post, class U>                  \
  TILECAST_THIN void Name(T*& dst, U& src, uint32_t block_stride, uint32_t repeat_stride,         \
                          const MaskReg& mask, TILECAST_HERE) {                                   \
    TILECAST_ONE_REGISTER(Name);                                                                  \
    const int64_t step = TILECAST_BLOCKS(repeat_stride);                                          \
    tilecast_sim::reg::store_blocks(dst, TILECAST_OFFSET(step), src.reg, block_stride, mask,      \
                                    sizeof(T), #Name, site);                                      \
    TILECAST_ADVANCE(dst, step);                                                                  \
  }                                                                                               \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                         \
  TILECAST_THIN void Name(T* dst, const MaskReg& src, TILECAST_HERE) {                            \
    tilecast_sim::reg::store_mask(dst, 0, src, dist, #Name, site);                                \
  }                                                                                               \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                         \
  TILECAST_THIN void Name(T* dst, const MaskReg& src, AddrReg offset, TILECAST_HERE) {            \
    tilecast_sim::reg::store_mask(dst, offset.bytes, src, dist, #Name, site);                     \
  }                                                                                               \
  template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                       \
  TILECAST_THIN void Name(T*& dst, const MaskReg& src, int32_t bytes, TILECAST_HERE) {            \
    tilecast_sim::reg::store_mask(dst, TILECAST_UPDATES ? 0 : bytes, src, dist, #Name, site);     \
    TILECAST_ADVANCE(dst, bytes / int32_t{sizeof(T)});                                            \
  }

#define TILECAST_UNALIGNED_LOADS(Name)                                                            \
  template <class T>                                                                              \
  TILECAST_THIN void Name##Pre(UnalignReg& state, T* src, TILECAST_HERE) {                        \
    tilecast_sim::reg::prime(state, src, 0, #Name "Pre", site);                                   \
  }                                                                                               \
  template <class T>                                                                              \
  TILECAST_THIN void Name##Pre(UnalignReg& state, T* src, AddrReg offset, TILECAST_HERE) {        \
    tilecast_sim::reg::prime(state, src, offset.bytes, #Name "Pre", site);                        \
  }                                                                                               \
  template <class T = DefaultType, class U>                                                       \
  TILECAST_THIN void Name(U& dst, UnalignReg& state, T* src, TILECAST_HERE) {                     \
    TILECAST_ONE_REGISTER(Name);                                                                  \
    tilecast_sim::reg::load_unaligned(dst.reg, &state, src, 0, tilecast_sim::reg::kBytes,         \
                                      sizeof(T), 1, #Name, site);                                 \
  }                                                                                               \
  template <class T = DefaultType, class U>                                                       \
  TILECAST_THIN void Name(U& dst, UnalignReg& state, T* src, AddrReg offset, uint32_t,            \
                          TILECAST_HERE) {                                                        \
    TILECAST_ONE_REGISTER(Name);                                                                  \
    tilecast_sim::reg::load_unaligned(dst.reg, &state, src, offset.bytes, offset.step, sizeof(T), \
                                      1, #Name, site);                                            \
  }                                                                                               \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>     \
  TILECAST_THIN void Name(U& dst, UnalignReg& state, T*& src, uint32_t step, TILECAST_HERE) {     \
    TILECAST_SAME_TYPE(Name);                                                                     \
    tilecast_sim::reg::load_unaligned(dst.reg, &state, src, 0, step* int64_t{sizeof(T)},          \
                                      sizeof(T), U::REG_NUM, #Name, site);                        \
    TILECAST_ADVANCE(src, static_cast<int32_t>(step));                                            \
  }

#define TILECAST_UNALIGNED_STORES(Name)                                                        \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>  \
  TILECAST_THIN void Name(T*& dst, U& src, UnalignReg& state, uint32_t count, TILECAST_HERE) { \
    TILECAST_SAME_TYPE(Name);                                                                  \
    tilecast_sim::reg::store_unaligned(dst, 0, src.reg, &state, count, sizeof(T), U::REG_NUM,  \
                                       #Name, site);                                           \
    TILECAST_ADVANCE(dst, count);                                                              \
  }                                                                                            \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>  \
  TILECAST_THIN void Name(T* dst, U& src, UnalignReg& state, AddrReg offset, TILECAST_HERE) {  \
    TILECAST_ONE_REGISTER(Name);                                                               \
    const uint32_t bytes =                                                                     \
        offset.step < tilecast_sim::reg::kBytes ? offset.step : tilecast_sim::reg::kBytes;     \
    tilecast_sim::reg::store_unaligned(dst, offset.bytes, src.reg, &state, bytes / sizeof(T),  \
                                       sizeof(T), 1, #Name, site);                             \
  }                                                                                            \
  template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U,  \
            class = typename U::ActualT>                                                       \
  TILECAST_THIN void Name(T* dst, U& src, UnalignReg& state, TILECAST_HERE) {                  \
    TILECAST_ONE_REGISTER(Name);                                                               \
    tilecast_sim::reg::store_squeezed(dst, src.reg, state, TILECAST_UPDATES, #Name, site);     \
  }                                                                                            \
  template <class T>                                                                           \
  TILECAST_THIN void Name(T*& dst, const MaskReg& src, UnalignReg& state, TILECAST_HERE) {     \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, #Name " stores a mask as 16 or 32 bits");  \
    tilecast_sim::reg::store_mask_unaligned(dst, src, state, sizeof(T), #Name, site);          \
    dst += tilecast_sim::reg::kBytes / 8 / sizeof(T) / sizeof(T);                              \
  }                                                                                            \
  template <class T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>                         \
  TILECAST_THIN void Name##Post(T*& dst, UnalignReg& state, int32_t step, TILECAST_HERE) {     \
    tilecast_sim::reg::flush(state, TILECAST_UPDATES ? dst : dst + step, #Name "Post", site);  \
    TILECAST_ADVANCE(dst, step);                                                               \
  }                                                                                            \
  template <class T>                                                                           \
  TILECAST_THIN void Name##Post(T*, UnalignReg& state, AddrReg, TILECAST_HERE) {               \
    tilecast_sim::reg::flush(state, nullptr, #Name "Post", site);                              \
  }                                                                                            \
  template <class T>                                                                           \
  TILECAST_THIN void Name##Post(T*, UnalignReg& state, TILECAST_HERE) {                        \
    tilecast_sim::reg::flush(state, nullptr, #Name "Post", site);                              \
  }

#define TILECAST_INDEXED(Gather, Scatter)                                                         \
  template <class Result = DefaultType, class T, class Index = DefaultType, class U, class V>     \
  TILECAST_THIN void Gather(U& dst, T* base, V& index, const MaskReg& mask, TILECAST_HERE) {      \
    tilecast_sim::reg::gather(dst.reg, base, index.reg, mask,                                     \
                              tilecast_sim::reg::IndexingOf<T, U, V>::kValue, #Gather, site);     \
  }                                                                                               \
  template <class T = DefaultType, class U, class V>                                              \
  TILECAST_THIN void Gather##B(U& dst, T* base, V& offsets, const MaskReg& mask, TILECAST_HERE) { \
    TILECAST_ONE_REGISTER(Gather##B);                                                             \
    static_assert(std::is_same<typename V::ActualT, uint32_t>::value, "offsets are uint32_t");    \
    tilecast_sim::reg::gather_blocks(dst.reg, base, offsets.reg, mask, #Gather "B", site);        \
  }                                                                                               \
  template <class T = DefaultType, class Index = DefaultType, class U, class V>                   \
  TILECAST_THIN void Scatter(T* base, U& src, V& index, const MaskReg& mask, TILECAST_HERE) {     \
    TILECAST_SAME_TYPE(Scatter);                                                                  \
    tilecast_sim::reg::scatter(base, src.reg, index.reg, mask,                                    \
                               tilecast_sim::reg::IndexingOf<T, U, V>::kValue, #Scatter, site);   \
  }

namespace AscendC {
namespace Reg {

TILECAST_ALIGNED_LOADS(LoadAlign)
TILECAST_ALIGNED_STORES(StoreAlign)
TILECAST_UNALIGNED_LOADS(LoadUnAlign)
TILECAST_UNALIGNED_STORES(StoreUnAlign)
TILECAST_INDEXED(Gather, Scatter)

// The older names.
TILECAST_ALIGNED_LOADS(DataCopy)
TILECAST_ALIGNED_STORES(DataCopy)
TILECAST_UNALIGNED_LOADS(DataCopyUnAlign)
TILECAST_UNALIGNED_STORES(DataCopyUnAlign)
TILECAST_INDEXED(DataCopyGather, DataCopyScatter)

template <class T = DefaultType, class U>
TILECAST_THIN void Load(U& dst, T* src, TILECAST_HERE) {
  TILECAST_ONE_REGISTER(Load);
  tilecast_sim::reg::load_unaligned(dst.reg, nullptr, src, 0, 0, sizeof(T), 1, "Load", site);
}

template <class T = DefaultType, class U>
TILECAST_THIN void Store(T* dst, U& src, uint32_t count = tilecast_sim::reg::kBytes / sizeof(T),
                         TILECAST_HERE) {
  TILECAST_SAME_TYPE(Store);
  tilecast_sim::reg::store_unaligned(dst, 0, src.reg, nullptr, count, sizeof(T), U::REG_NUM,
                                     "Store", site);
}

template <MemType from, MemType to>
TILECAST_THIN void LocalMemBar(TILECAST_HERE) {
  static_assert(tilecast_sim::reg::is_barrier(from, to), "LocalMemBar has no such pair of types");
  tilecast_sim::reg::order_memory(from, to, site);
}

}  // namespace Reg
}  // namespace AscendC

#undef TILECAST_SAME_TYPE
#undef TILECAST_ONE_REGISTER
#undef TILECAST_CHECK_MODE
#undef TILECAST_LOAD
#undef TILECAST_STORE
#undef TILECAST_UPDATES
#undef TILECAST_OFFSET
#undef TILECAST_ADVANCE
#undef TILECAST_BLOCKS
#undef TILECAST_ALIGNED_LOADS
#undef TILECAST_ALIGNED_STORES
#undef TILECAST_UNALIGNED_LOADS
#undef TILECAST_UNALIGNED_STORES
#undef TILECAST_INDEXED
