// The little of ACL that the engine needs, with failures as exceptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace tilecast::ascend {

/// One call's use of the device: a stream, and memory that lasts until the stream is idle. It joins
/// the thread's context if there is one, and otherwise opens device 0.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  void* stream() const { return stream_; }

  std::byte* allocate(std::int64_t bytes);
  std::byte* upload(const std::byte* from, std::int64_t bytes);

  /// Waits for the stream first.
  void download(std::byte* to, const std::byte* from, std::int64_t bytes);

  /// The seconds that the stream takes over what `work` puts on it.
  double time(const std::function<void()>& work);

 private:
  void* stream_ = nullptr;
  std::vector<void*> allocations_;
};

}  // namespace tilecast::ascend
