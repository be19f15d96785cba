// Another chip's keys, which only the host code sees.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Scale, ASCENDC_TPL_BOOL_DECL(WIDE, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(WIDE, 0, 1)));
