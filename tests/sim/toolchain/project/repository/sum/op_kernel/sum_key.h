#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

// The selections may come first.
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(MODE, 0, 1)));
ASCENDC_TPL_ARGS_DECL(Sum, ASCENDC_TPL_BOOL_DECL(MODE, 0, 1));
