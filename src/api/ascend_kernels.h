// C++14, since on a card the vendor's compiler builds the source behind it.
#pragma once

#include "ascend/shipped/variant.h"

namespace tilecast {

/// The Ascend kernel for the operator at that place in the table.
ascend::Variant ascend_variant(int op, int form, ascend::Storage type);

}  // namespace tilecast
