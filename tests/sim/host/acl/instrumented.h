// Code that is compiled as `tilecast cc` would. Each function does its work on the line given here.
#pragma once

#include <cstddef>

namespace tilecast_sim::test::instrumented {

extern const int kFirstLine;
enum Line { kLoad, kStore, kCopy, kDivide, kRecurse, kFree };

int load(const void* from, long index);
void store(void* to, long index, int value);
void copy(void* to, const void* from, std::size_t bytes);
int divide(int a, int b);
int recurse(int depth);
int free_on_device(void* memory);

/// Stores 5 in UB through operator(), and loads element `index` through a pointer.
int through_ub(long index);

/// Counts up with several kinds of atomic operation, by 3 in all.
void count(long* counter);

}  // namespace tilecast_sim::test::instrumented
