// Compiles every form of every operator for every type, as Ascend C.
#include "api/ascend_kernels.h"

#include "ascend/shipped/launch.asc"
#include "ops/list.h"

namespace tilecast {
namespace {

template <class Op>
ascend::Variant variant_of(int form, ascend::Storage type) {
  return ascend::variant_for(typename Op::Forms(), form, type);
}

template <class... Ops>
ascend::Variant find_in(ops::List<Ops...> /*list*/, int op, int form, ascend::Storage type) {
  using Finder = ascend::Variant (*)(int, ascend::Storage);
  const Finder finders[] = {&variant_of<Ops>...};
  return finders[op](form, type);
}

}  // namespace

ascend::Variant ascend_variant(int op, int form, ascend::Storage type) {
  return find_in(ops::All(), op, form, type);
}

}  // namespace tilecast
