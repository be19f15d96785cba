#pragma once

#include "aclnnop/aclnn_fused_mul_add_add.h"
