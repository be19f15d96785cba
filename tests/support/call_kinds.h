// The kinds of random call that every back end is tested on, from the plainest to the wildest.
#pragma once

#include <functional>
#include <vector>

#include "support/random_call.h"

namespace tilecast::test {

struct Range {
  std::int64_t low;
  std::int64_t high;
};

struct CallKind {
  const char* name;
  int seeds;
  Range ranks;
  Range counts;
  Recipe recipe;
};

const std::vector<CallKind>& call_kinds();

Recipe anything();

void for_each_call(int seeds, Range ranks, Range counts, const Recipe& recipe,
                   const std::function<void(const Call&)>& check);

}  // namespace tilecast::test
