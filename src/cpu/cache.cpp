#include "cpu/cache.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

namespace tilecast::cpu {
namespace {

struct Shared {
  std::map<CacheKey, std::shared_ptr<const void>> values;
  std::deque<std::pair<CacheKey, std::int64_t>> by_age;  ///< With their weights.
  std::int64_t weight = 0;
};

constinit std::mutex mutex;

// Never destroyed: other threads may still be running when the process exits.
constinit Shared* shared = nullptr;

// A child of `fork` must not inherit the lock from a thread that it does not have.
[[maybe_unused]] const int kLockAcrossFork =
    pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });

constinit std::atomic<std::uint64_t> next_identity = kFirstNewIdentity;

}  // namespace

std::uint64_t new_identity(std::uint64_t count) { return next_identity.fetch_add(count); }

namespace cache_detail {

std::shared_ptr<const void> find(const CacheKey& key) {
  const std::scoped_lock lock(mutex);
  if (shared == nullptr) return nullptr;
  const auto found = shared->values.find(key);
  return found != shared->values.end() ? found->second : nullptr;
}

void insert(const CacheKey& key, std::shared_ptr<const void> value, std::int64_t weight) {
  weight = std::max(weight, kLeastWeight);
  const std::scoped_lock lock(mutex);
  if (shared == nullptr) shared = new Shared;
  if (!shared->values.emplace(key, std::move(value)).second) return;
  shared->by_age.emplace_back(key, weight);
  shared->weight += weight;
  while (shared->weight > kMostCachedWeight && shared->by_age.size() > 1) {
    shared->values.erase(shared->by_age.front().first);
    shared->weight -= shared->by_age.front().second;
    shared->by_age.pop_front();
  }
}

}  // namespace cache_detail
}  // namespace tilecast::cpu
