// Programs include this by habit. None of the operators that CANN declares in it can run here.
#pragma once

#include "graph/operator_reg.h"
