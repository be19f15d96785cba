// The workspace in global memory, and filling global memory.
#pragma once

#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

void set_system_workspace(GM_ADDR workspace, bool replaces, Site site);
GM_ADDR system_workspace(Site site);
GM_ADDR user_workspace(GM_ADDR workspace, Site site);
void fill_global(const char* name, const Global& dst, uint64_t count, uint64_t bits,
                 uint32_t element, Site site);

template <class T>
void fill_global(const char* name, const AscendC::GlobalTensor<T>& dst, uint64_t count, T value,
                 Site site) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4 || TILECAST_ARCH == 3510,
                "on " TILECAST_PRODUCT ", global memory is filled only with 16- and 32-bit types");
  fill_global(name, dst.tilecast_place(), count, bits_of(value), sizeof(T), site);
}

/// The vendor's CPU mode has no system part in a workspace, and its programs allocate none.
#ifdef ASCENDC_CPU_DEBUG
constexpr bool kHasSystemWorkspace = false;
#else
constexpr bool kHasSystemWorkspace = true;
#endif

}  // namespace tilecast_sim

inline GM_ADDR GetSysWorkSpacePtr(TILECAST_HERE) { return tilecast_sim::system_workspace(site); }

namespace AscendC {

using ::GetSysWorkSpacePtr;

constexpr size_t RESERVED_WORKSPACE = tilecast_sim::target::kSystemWorkspaceBytes;

inline void SetSysWorkspace(GM_ADDR workspace, TILECAST_HERE) {
  tilecast_sim::set_system_workspace(workspace, false, site);
}
inline void SetSysWorkspaceForce(GM_ADDR workspace, TILECAST_HERE) {
  tilecast_sim::set_system_workspace(workspace, true, site);
}

static inline GM_ADDR GetUserWorkspace(GM_ADDR workspace, TILECAST_HERE) {
  GM_ADDR after_system = tilecast_sim::user_workspace(workspace, site);
  return tilecast_sim::kHasSystemWorkspace ? after_system : workspace;
}

template <class T>
void Fill(GlobalTensor<T>& dst, uint64_t size, const T value, TILECAST_HERE) {
  tilecast_sim::fill_global("Fill", dst, size, value, site);
}

template <class T>
void InitGlobalMemory(GlobalTensor<T>& dst, uint64_t size, const T value, TILECAST_HERE) {
  tilecast_sim::fill_global("InitGlobalMemory", dst, size, value, site);
}

template <class T>
void InitOutput(GlobalTensor<T> dst, uint32_t size, T value = 0, TILECAST_HERE) {
  tilecast_sim::fill_global("InitOutput", dst, size, value, site);
}

}  // namespace AscendC
