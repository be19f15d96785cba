// What the host tells the kernel. Both include this.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

constexpr uint32_t kTileLength = 2048;

struct AddSampleTiling {
  uint64_t length;
  uint64_t lengthPerBlock;
};

// The kernel's template parameter: how many buffers each queue has.
ASCENDC_TPL_ARGS_DECL(AddSample, ASCENDC_TPL_UINT_DECL(buffers, 1, ASCENDC_TPL_UI_LIST, 1, 2));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(buffers, ASCENDC_TPL_UI_LIST, 1, 2)));
