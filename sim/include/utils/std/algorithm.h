// The longer path that some projects use.
#pragma once

#include "kernel_operator.h"
