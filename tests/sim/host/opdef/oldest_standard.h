// Projects build their host code as C++11.
#include "ascendc/host_api/tiling/template_argument.h"
#include "op_host/infershape_broadcast_util.h"
#include "op_host/infershape_elewise_util.h"
#include "op_host/infershape_reduce_util.h"
#include "op_host/tiling_base_class.h"
#include "op_host/tiling_base_util.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
#include "util/bfloat16.h"
#include "util/const_util.h"
#include "util/fp16.h"
#include "util/math_util.h"
#include "util/platform_util.h"

// They also use the standard library without including it.
inline void print(const std::unordered_map<int, std::set<int>>& all) { std::cout << all.size(); }

// Host code may use the names of the kernel's types for its own.
struct half {};
struct bfloat16_t {};
