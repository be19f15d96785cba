// What a kernel can ask about itself.
#pragma once

#include "tilecast_sim/base.h"
#include "tilecast_sim/keywords.h"

namespace tilecast_sim {

int64_t block_index(Site site);
int64_t block_count(Site site);
void reset_modes(Site site);

/// The running kernel was declared in a way that gives it no hardware barrier.
void declare_vector_only(TILECAST_HERE);

/// One of the compiler's built-in variables, which is read each time that it is used.
struct BuiltIn {
  operator int64_t() const { return read(Site::here()); }

  int64_t (*read)(Site);
};

}  // namespace tilecast_sim

constexpr tilecast_sim::BuiltIn block_idx = {tilecast_sim::block_index};
constexpr tilecast_sim::BuiltIn block_num = {tilecast_sim::block_count};

inline int64_t get_block_idx(TILECAST_HERE) { return tilecast_sim::block_index(site); }
inline int64_t get_block_num(TILECAST_HERE) { return tilecast_sim::block_count(site); }

namespace AscendC {

inline int64_t GetBlockIdx(TILECAST_HERE) { return tilecast_sim::block_index(site); }
inline int64_t GetBlockNum(TILECAST_HERE) { return tilecast_sim::block_count(site); }
inline void InitSocState(TILECAST_HERE) { tilecast_sim::reset_modes(site); }

}  // namespace AscendC
