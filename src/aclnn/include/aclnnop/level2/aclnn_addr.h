#pragma once

#include "aclnnop/aclnn_addr.h"
