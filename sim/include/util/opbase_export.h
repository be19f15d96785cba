#pragma once

#include "op_common/op_host/util/opbase_export.h"
