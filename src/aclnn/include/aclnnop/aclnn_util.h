#pragma once

#include <aclnn_util.h>
