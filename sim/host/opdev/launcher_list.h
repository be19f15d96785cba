// The work that a hand-written layer asks for in phase one, kept for phase two.
#pragma once

#include <optional>

#include "sim/host/nnopbase/executor.h"

namespace tilecast_sim::opdev {

class LauncherList {
 public:
  explicit LauncherList(std::string function) : function_(std::move(function)) {}
  LauncherList(const LauncherList&) = delete;
  LauncherList& operator=(const LauncherList&) = delete;
  ~LauncherList();

  /// Makes an object that lives as long as the list.
  template <class T>
  T* keep(T object) {
    T* handle = nnopbase::Handles::get().add(std::move(object));
    objects_.push_back(handle);
    return handle;
  }

  void add(aclOpExecutor step) { steps_.push_back(std::move(step)); }
  /// A layer may ignore a status. Phase two must then fail too, and not run the other steps.
  void spoil(const acl::Failure& failure) { failure_ = failure; }
  void run(const nnopbase::Run& run) const;

 private:
  std::string function_;
  std::vector<const void*> objects_;
  std::vector<aclOpExecutor> steps_;
  std::optional<acl::Failure> failure_;
};

/// Runs a layer's request of `executor`, which may be null, and prints why it fails.
aclnnStatus request(const char* name, aclOpExecutor* executor, const std::function<void()>& body);

/// As `request`, for one that makes an object. Null if it fails.
template <class Make>
auto make(const char* name, aclOpExecutor* executor, const Make& body) {
  decltype(body()) made = nullptr;
  request(name, executor, [&] {
    nnopbase::object(executor, "executor");
    made = body();
  });
  return made;
}

void add_step(aclOpExecutor& executor, aclOpExecutor step);

}  // namespace tilecast_sim::opdev
