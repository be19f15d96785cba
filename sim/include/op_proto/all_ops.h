#pragma once

#include "op_proto/array_ops.h"
#include "op_proto/elewise_calculation_ops.h"
#include "op_proto/matrix_calculation_ops.h"
#include "op_proto/selection_ops.h"
