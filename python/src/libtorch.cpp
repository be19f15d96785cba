#include "libtorch.h"

#include <dlfcn.h>

#include <cstdint>

namespace tilecast::python {

namespace nb = nanobind;

std::optional<Libtorch> Libtorch::find(nb::handle torch) {
  const nb::object probe = torch.attr("Tensor")();
  if (reinterpret_cast<std::uintptr_t>(inside(probe).impl) !=
      nb::cast<std::uintptr_t>(probe.attr("_cdata"))) {
    return std::nullopt;
  }

  // A search from the extension module covers the libraries that it needs.
  const nb::str path(torch.attr("_C").attr("__file__"));
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return std::nullopt;
  const auto load = [library]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
  };
  Libtorch found;
  const bool has_all =
      load(found.requires_grad_, "_ZNK3c1010TensorImpl13requires_gradEv") &&
      load(found.is_neg_, "_ZN2at6native6is_negERKNS_6TensorE") &&
      load(found.is_inference_, "_ZN2at6native12is_inferenceERKNS_6TensorE") &&
      load(found.bump_version_, "_ZN5torch8autograd4impl12bump_versionERKN2at6TensorE") &&
      load(found.tracing_state_, "_ZN5torch3jit6tracer15getTracingStateEv");
  dlclose(library);
  return has_all ? std::optional(found) : std::nullopt;
}

}  // namespace tilecast::python
