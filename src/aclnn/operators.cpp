// The aclnn functions, each with the vendor's rules where they go beyond the operator's own.
#include "aclnn/executor.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_addr.h"
#include "aclnnop/aclnn_fused_mul_add_add.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_s_where.h"
#include "core/float_mode.h"
#include "core/shape.h"

using tilecast_sim::nnopbase::object;
using tilecast_sim::nnopbase::phase_one;
using tilecast_sim::nnopbase::phase_two;

namespace tilecast::aclnn {
namespace {

Named named(const aclTensor* tensor, const char* name) { return {object(tensor, name), name}; }
DType tensor_type(const Named& named) { return type_of(named.tensor.dtype, named.name); }

void check_expands(const Named& from, const Named& to) {
  const TensorView small = view_of(from.tensor, from.name);
  const TensorView large = view_of(to.tensor, to.name);
  const int skipped = large.rank() - small.rank();
  bool expands = skipped >= 0;
  for (int axis = 0; expands && axis < small.rank(); ++axis)
    expands = small.shape()[axis] == 1 || small.shape()[axis] == large.shape()[skipped + axis];
  if (expands) return;
  invalid("{} has shape {}, which does not expand to {}'s {}", from.name, to_string(small.shape()),
          to.name, to_string(large.shape()));
}

aclOpExecutor plan_add(const Named& self, const Named& other, const aclScalar* alpha,
                       const Named& out) {
  return make_executor({"add", {self, other}, out, {number_of(object(alpha, "alpha"), "alpha")}});
}

/// The type of a tensor plus a scalar, by the rule for the A2 chips.
DType sum_type(DType self, DType scalar, DType out) {
  if (kind_of(self) == Kind::floating) return self;
  if (scalar == DType::f64 && out == DType::f32) return out;
  return kind_of(scalar) > kind_of(self) ? scalar : self;
}

aclOpExecutor plan_adds(const Named& self, const aclScalar* other, const aclScalar* alpha,
                        const Named& out) {
  const IeeeMode ieee;
  const aclScalar& term = object(other, "other");
  const Number factor = number_of(object(alpha, "alpha"), "alpha");
  const Number number = number_of(term, "other");
  const DType dtype = sum_type(tensor_type(self), type_of(term.dtype, "other"), tensor_type(out));
  if (!fits(number, dtype)) {
    invalid("other is {}, which does not fit in {}", std::get<std::int64_t>(number.value()),
            name_of(dtype));
  }
  return make_executor({"add", {self}, out, {factor}, Constant{dtype, to_element(number, dtype)}});
}

aclOpExecutor plan_where(const Named& condition, const Named& self, const Named& other,
                         const Named& out) {
  aclOpExecutor executor = make_executor(
      {.op = "where", .inputs = {condition, self, other}, .out = out, .casts_to_any_type = true});
  const bool has_bools = promote(tensor_type(self), tensor_type(other)) == DType::boolean;
  if (has_bools && tensor_type(out) != DType::boolean && !out.tensor.is_empty()) {
    throw tilecast_sim::acl::Failure(ACLNN_ERR_INNER_NULLPTR,
                                     "out is {}, but must be bool when self and other are",
                                     name_of(tensor_type(out)));
  }
  return executor;
}

Number addr_factor(const aclScalar* scalar, const char* name, DType inputs) {
  if (scalar == nullptr) return 1;
  const Number number = number_of(object(scalar, name), name);
  if (kind_of(number) == Kind::boolean && inputs != DType::boolean)
    invalid("{} is bool, but the inputs are {}", name, name_of(inputs));
  return number;
}

aclOpExecutor plan_addr(const Named& self, const Named& vec1, const Named& vec2,
                        const aclScalar* beta, const aclScalar* alpha, const Named& out) {
  const DType inputs = promote(tensor_type(self), promote(tensor_type(vec1), tensor_type(vec2)));
  // An empty call takes an out of any shape, unless that is self.
  aclTensor target = out.tensor;
  const bool has_vectors = vec1.tensor.shape.size() == 1 && vec2.tensor.shape.size() == 1;
  if (has_vectors && (vec1.tensor.is_empty() || vec2.tensor.is_empty()) &&
      &self.tensor != &out.tensor) {
    target.shape = {vec1.tensor.shape[0], vec2.tensor.shape[0]};
    target.strides = {0, 0};
  }
  return make_executor(
      {.op = "addr",
       .inputs = {self, vec1, vec2},
       .out = {target, out.name},
       .factors = {addr_factor(beta, "beta", inputs), addr_factor(alpha, "alpha", inputs)},
       .casts_to_any_type = true});
}

}  // namespace
}  // namespace tilecast::aclnn

using namespace tilecast::aclnn;

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    return plan_add(named(self, "self"), named(other, "other"), alpha, named(out, "out"));
  });
}

aclnnStatus aclnnAddsGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                      const aclScalar* alpha, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor,
                   [&] { return plan_adds(named(self, "self"), other, alpha, named(out, "out")); });
}

aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other,
                                            const aclScalar* alpha, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    const Named self = named(selfRef, "selfRef");
    const Named term = named(other, "other");
    check_expands(term, self);  // This outranks a null alpha.
    return plan_add(self, term, alpha, self);
  });
}

aclnnStatus aclnnInplaceAddsGetWorkspaceSize(const aclTensor* selfRef, const aclScalar* other,
                                             const aclScalar* alpha, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    const Named self = named(selfRef, "selfRef");
    return plan_adds(self, other, alpha, self);
  });
}

aclnnStatus aclnnSWhereGetWorkspaceSize(const aclTensor* condition, const aclTensor* self,
                                        const aclTensor* other, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    return plan_where(named(condition, "condition"), named(self, "self"), named(other, "other"),
                      named(out, "out"));
  });
}

aclnnStatus aclnnAddrGetWorkspaceSize(const aclTensor* self, const aclTensor* vec1,
                                      const aclTensor* vec2, const aclScalar* betaOptional,
                                      const aclScalar* alphaOptional, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    return plan_addr(named(self, "self"), named(vec1, "vec1"), named(vec2, "vec2"), betaOptional,
                     alphaOptional, named(out, "out"));
  });
}

aclnnStatus aclnnInplaceAddrGetWorkspaceSize(aclTensor* selfRef, const aclTensor* vec1,
                                             const aclTensor* vec2, const aclScalar* betaOptional,
                                             const aclScalar* alphaOptional,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    const Named self = named(selfRef, "selfRef");
    return plan_addr(self, named(vec1, "vec1"), named(vec2, "vec2"), betaOptional, alphaOptional,
                     self);
  });
}

aclnnStatus aclnnFusedMulAddAddGetWorkspaceSize(const aclTensor* x1, const aclTensor* x2,
                                                const aclTensor* x3, const aclTensor* x4,
                                                aclTensor* out, uint64_t* workspaceSize,
                                                aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    return make_executor({"fused_mul_add_add",
                          {named(x1, "x1"), named(x2, "x2"), named(x3, "x3"), named(x4, "x4")},
                          named(out, "out")});
  });
}

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    return make_executor({"mul", {named(self, "self"), named(other, "other")}, named(out, "out")});
  });
}

aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, workspaceSize, executor, [&] {
    const Named self = named(selfRef, "selfRef");
    return make_executor({"mul", {self, named(other, "other")}, self});
  });
}

aclnnStatus aclnnAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnAdds(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAdds(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnSWhere(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnAddr(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAddr(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnFusedMulAddAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnMul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceMul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream) {
  return phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize, executor, stream);
}
