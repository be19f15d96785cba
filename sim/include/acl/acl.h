/* The ACL runtime, on tilecast's simulator. These headers are both C and C++11. */
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_op.h"
#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

aclError aclInit(const char* configPath);
aclError aclFinalize(void);

/* Why this thread's last failed call failed, or null. Asking clears it. */
const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
