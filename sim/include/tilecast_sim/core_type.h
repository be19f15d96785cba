// The kinds of core and of kernel. Every core here is a vector core.
#pragma once

#include "tilecast_sim/system.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX
};

namespace tilecast_sim {

int64_t read_clock(Site site);

template <KernelMetaType type>
void declare_kernel_type(TILECAST_HERE) {
  // The types from KERNEL_TYPE_AICORE on are other chips', and the vendor's build passes over them.
  static_assert(
      type == KERNEL_TYPE_AIV_ONLY || type == KERNEL_TYPE_MIX_AIV_1_0 || type >= KERNEL_TYPE_AICORE,
      "tilecast simulates the vector core: kernel types other than KERNEL_TYPE_AIV_ONLY "
      "and KERNEL_TYPE_MIX_AIV_1_0 are out of scope");
  if (type == KERNEL_TYPE_AIV_ONLY) declare_vector_only(site);
}

}  // namespace tilecast_sim

namespace AscendC {

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;

inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }
inline int64_t GetSystemCycle(TILECAST_HERE) { return tilecast_sim::read_clock(site); }

}  // namespace AscendC

constexpr int32_t g_coreType = AscendC::AIV;

#define KERNEL_TASK_TYPE_DEFAULT(type) ::tilecast_sim::declare_kernel_type<type>();

// These follow `if`.
#if __cplusplus >= 201703L
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#else
#define ASCEND_IS_AIV (true)
#define ASCEND_IS_AIC (false)
#endif
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
