/* Drivers that call aclnn include this from habit. Compiling operators by name is not simulated. */
#pragma once

#include "acl/acl_op.h"
