// What CANNJudge declares before a submission. `tilecast judge` puts this before kernel.asc.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"

#define TENSOR_GROUP_INFO_DEFINED

struct TensorInfo {
  const int64_t* shape;
  int64_t numDims;
  int32_t dtype;
};

struct TensorGroupInfo {
  const TensorInfo* tensors;
  int64_t numTensors;
};
