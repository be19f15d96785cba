#pragma once

#include "aclnnop/aclnn_mul.h"
