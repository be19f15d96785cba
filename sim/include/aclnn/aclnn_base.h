#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

// Neither is needed. A program may call them in place of aclInit and aclFinalize, or as well.
aclnnStatus aclnnInit(const char* configPath);
aclnnStatus aclnnFinalize();
}
