#pragma once

#include <utility>

namespace tilecast_sim {
namespace host {

/// Where a tiling function puts its result: the kernel's struct, or its twin in `optiling`.
template <class Plain>
class TilingResult {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers pass the struct itself.
  TilingResult(Plain& target)
      : target_(&target),
        assign_([](void* to, const Plain& from) { *static_cast<Plain*>(to) = from; }) {}
  template <class Twin, class = decltype(std::declval<Twin&>().tilecast_assign(Plain()))>
  TilingResult(Twin& target)
      : target_(&target), assign_([](void* to, const Plain& from) {
          static_cast<Twin*>(to)->tilecast_assign(from);
        }) {}
  // NOLINTEND(google-explicit-constructor)

  void set(const Plain& value) const { assign_(target_, value); }

 private:
  void* target_;
  void (*assign_)(void*, const Plain&);
};

}  // namespace host
}  // namespace tilecast_sim
