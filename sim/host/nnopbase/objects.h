// The handles of the aclnn objects, for the fronts that read them. Use these only within `call`,
// whose Failure they throw.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "aclnn/aclnn_base.h"
#include "aclnn/opdev/op_errno.h"
#include "sim/host/acl/call.h"
#include "tilecast_sim/host/aclnn_objects.h"

namespace tilecast_sim::nnopbase {

using acl::Failure;

/// As `acl::call`, but the result is always one of aclnn's own codes.
aclnnStatus call(const char* name, const std::function<void()>& body) noexcept;

/// The objects that the program holds. Knowing them turns a stale handle into an error.
class Handles {
 public:
  static Handles& get();

  template <class T>
  T* add(T object) {
    const auto made = std::make_shared<T>(std::move(object));
    live_.emplace(made.get(), Entry{T::kName, made});
    return made.get();
  }

  void check(const void* handle, std::string_view type, const char* name) const;
  /// The object leaves the map before it dies, since an executor destroys others.
  void destroy(const void* handle) { live_.extract(handle); }
  std::size_t count() const { return live_.size(); }

 private:
  struct Entry {
    const char* type;
    std::shared_ptr<void> object;
  };

  std::map<const void*, Entry> live_;
};

/// For a pointer that is not a handle. Fails with ACLNN_ERR_PARAM_NULLPTR.
template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Failure(ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
  return *pointer;
}

/// The object behind a handle. Fails if that is null or stale.
template <class T>
T& object(T* handle, const char* name) {
  Handles::get().check(handle, T::kName, name);
  return *handle;
}

}  // namespace tilecast_sim::nnopbase
