// For CPUs that have no code generator.
#include "cpu/native/native.h"

namespace tilecast::cpu {

std::unique_ptr<Loop> generate(const Code& /*code*/, const LoopKind& /*kind*/,
                               VectorWidth /*width*/) {
  return nullptr;
}

}  // namespace tilecast::cpu
