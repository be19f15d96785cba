#include "verdicts.h"

#include "graph/ge_error_codes.h"

unsigned Refusal() { return ge::GRAPH_FAILED; }
