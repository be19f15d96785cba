#pragma once

#include "aclnnop/aclnn_add.h"
