// With the vendor's tools, this makes <<<>>> work on the CPU. `tilecast cc` does that in any mode.
#pragma once

#include "acl/acl.h"
#include "tikicpulib.h"
