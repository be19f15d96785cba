// The main names of the APIs that are not simulated. Using one is a compile error that says so.
#pragma once

#include "tilecast_sim/base.h"
#include "tilecast_sim/cube.h"

namespace tilecast_sim {

template <class... T>
struct RegisterApi {
  static_assert(never<T...>(), "tilecast simulates " TILECAST_PRODUCT
                               " here: the register API (Reg, MicroAPI) needs --npu-arch=dav-3510");
};

template <class... T>
struct Simt {
  static_assert(never<T...>(),
                "tilecast simulates the SIMD side of the vector cores: SIMT is out of scope");
};

}  // namespace tilecast_sim

// An ellipsis is the worst match, so a user's own function of the same name always wins.
#define TILECAST_REFUSE(Name, Api)          \
  template <class... T>                     \
  int Name(...) {                           \
    return sizeof(tilecast_sim::Api<T...>); \
  }

namespace AscendC {

TILECAST_REFUSE(Fixpipe, Cube)
TILECAST_REFUSE(LoadData, Cube)
TILECAST_REFUSE(LoadDataWithTranspose, Cube)
TILECAST_REFUSE(Mmad, Cube)

using FixpipeParamsV220 = tilecast_sim::Cube<>;
using LoadData2DParams = tilecast_sim::Cube<>;
using MmadParams = tilecast_sim::Cube<>;
using Nd2NzParams = tilecast_sim::Cube<>;

#if TILECAST_ARCH != 3510
namespace Reg {
template <class T>
using RegTensor = tilecast_sim::RegisterApi<T>;
using MaskReg = tilecast_sim::RegisterApi<>;
}  // namespace Reg
namespace MicroAPI = Reg;
#endif

namespace Simt {
using Dim3 = tilecast_sim::Simt<>;
TILECAST_REFUSE(GetThreadIdx, Simt)
TILECAST_REFUSE(GetThreadNum, Simt)
}  // namespace Simt

}  // namespace AscendC

#undef TILECAST_REFUSE
