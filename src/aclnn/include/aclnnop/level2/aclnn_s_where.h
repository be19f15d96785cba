#pragma once

#include "aclnnop/aclnn_s_where.h"
