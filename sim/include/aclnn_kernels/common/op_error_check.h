// A layer's checks of its arguments. Each says what is wrong, and then does `leave`.
#pragma once

#include "aclnn/opdev/op_log.h"
#include "aclnn/opdev/shape_utils.h"

// A bare `if`, since layers use these with or without a semicolon.
#define TILECAST_ARGUMENT(is_good, leave, ...)     \
  if (!(is_good)) {                                \
    OP_LOGE(ACLNN_ERR_PARAM_INVALID, __VA_ARGS__); \
    leave;                                         \
  }
#define TILECAST_TEXT(value) op::ToString(value).GetString()

#define OP_CHECK_NULL(pointer, leave) \
  TILECAST_ARGUMENT((pointer) != nullptr, leave, "%s is null", #pointer)
#define OP_CHECK_COMM_INPUT(size, executor)                                       \
  CHECK_COND((size) != nullptr && (executor) != nullptr, ACLNN_ERR_PARAM_NULLPTR, \
             "%s or %s is null", #size, #executor)

#define OP_CHECK_DTYPE_NOT_SUPPORT(x, dtypes, leave)                                         \
  TILECAST_ARGUMENT(op::CheckType((x)->GetDataType(), dtypes), leave,                        \
                    "%s is %s, but must be among %s", #x, TILECAST_TEXT((x)->GetDataType()), \
                    TILECAST_TEXT(dtypes))
#define OP_CHECK_DTYPE_NOT_MATCH(x, dtype, leave)                                         \
  TILECAST_ARGUMENT((x)->GetDataType() == (dtype), leave, "%s is %s, but must be %s", #x, \
                    TILECAST_TEXT((x)->GetDataType()), TILECAST_TEXT(dtype))
#define OP_CHECK_DTYPE_NOT_SAME(x, y, leave) OP_CHECK_DTYPE_NOT_MATCH(x, (y)->GetDataType(), leave)
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, leave)                                 \
  TILECAST_ARGUMENT(op::CanCast(from, to), leave, "a result of %s cannot be stored as %s", \
                    TILECAST_TEXT(from), TILECAST_TEXT(to))

#define TILECAST_BROADCAST(is_good, x, shape, leave)                                         \
  TILECAST_ARGUMENT(is_good, leave, "%s has shape %s, which does not broadcast with %s", #x, \
                    TILECAST_TEXT((x)->GetViewShape()), TILECAST_TEXT(shape))
#define OP_CHECK_BROADCAST_WITH_SHAPE(x, shape, leave) \
  TILECAST_BROADCAST(op::CheckBroadcastShape((x)->GetViewShape(), shape), x, shape, leave)
#define OP_CHECK_BROADCAST(x, y, leave) OP_CHECK_BROADCAST_WITH_SHAPE(x, (y)->GetViewShape(), leave)
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(x, y, result, leave)                                    \
  TILECAST_BROADCAST(op::BroadcastInferShape((x)->GetViewShape(), (y)->GetViewShape(), result), x, \
                     (y)->GetViewShape(), leave)
#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(x, shape, leave)                            \
  TILECAST_ARGUMENT((x)->GetViewShape() == (shape), leave, "%s has shape %s, but needs %s", #x, \
                    TILECAST_TEXT((x)->GetViewShape()), TILECAST_TEXT(shape))
#define OP_CHECK_SHAPE_NOT_EQUAL(x, y, leave) \
  OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(x, (y)->GetViewShape(), leave)

#define TILECAST_RANK(x, relation, rank, leave)                                                \
  TILECAST_ARGUMENT((x)->shape.size() relation static_cast<size_t>(rank), leave,               \
                    "%s has rank %zu, but needs one %s %zu", #x, (x)->shape.size(), #relation, \
                    static_cast<size_t>(rank))
#define OP_CHECK_WRONG_DIMENSION(x, rank, leave) TILECAST_RANK(x, ==, rank, leave)
#define OP_CHECK_MAX_DIM(x, rank, leave) TILECAST_RANK(x, <=, rank, leave)
#define OP_CHECK_MIN_DIM(x, rank, leave) TILECAST_RANK(x, >=, rank, leave)
#define OP_CHECK_TENSORLIST_SIZE_EQUAL(a, b, leave) \
  TILECAST_ARGUMENT((a)->Size() == (b)->Size(), leave, "%s and %s differ in length", #a, #b)

#define OP_CHECK_INFERSHAPE(has_failed, leave, ...) \
  TILECAST_ARGUMENT(!(has_failed), leave, __VA_ARGS__)
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE OP_CHECK_INFERSHAPE
