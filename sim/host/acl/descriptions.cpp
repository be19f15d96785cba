// aclTensorDesc and aclDataBuffer.
#include <vector>

#include "sim/host/acl/call.h"

struct aclTensorDesc {
  aclDataType type;
  aclFormat format;
  std::vector<int64_t> dims;
  std::string name;
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

namespace tilecast_sim::acl {
namespace {

/// The one extent of a shape whose rank is unknown.
constexpr int64_t kUnknownRank = -2;

size_t extents_times(const aclTensorDesc& desc, size_t product) {
  for (const int64_t extent : desc.dims) {
    if (extent < 0 || __builtin_mul_overflow(product, extent, &product)) return 0;
  }
  return product;
}

}  // namespace
}  // namespace tilecast_sim::acl

using namespace tilecast_sim;

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims,
                                   aclFormat format) {
  aclTensorDesc* desc = nullptr;
  acl::call(__func__, [&] {
    if (numDims < 0) throw acl::Failure(ACL_ERROR_INVALID_PARAM, "numDims is {}", numDims);
    if (numDims > 0) acl::required(dims, "dims");
    desc = new aclTensorDesc{dataType, format, {dims, dims + numDims}, {}};
  });
  return desc;
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return desc == nullptr ? ACL_DT_UNDEFINED : desc->type;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc == nullptr ? ACL_FORMAT_UNDEFINED : desc->format;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
  return desc == nullptr ? 0 : acl::extents_times(*desc, aclDataTypeSize(desc->type));
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  return desc == nullptr ? 0 : acl::extents_times(*desc, 1);
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) {
  if (desc == nullptr || desc->dims.empty()) return 0;
  return desc->dims[0] == acl::kUnknownRank ? ACL_UNKNOWN_RANK : desc->dims.size();
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
  int64_t extent = -1;
  aclGetTensorDescDimV2(desc, index, &extent);
  return extent;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  return acl::call(__func__, [&] {
    const std::vector<int64_t>& dims = acl::required(desc, "desc").dims;
    if (index >= dims.size()) {
      throw acl::Failure(ACL_ERROR_INVALID_PARAM, "index is {}, but the rank is {}", index,
                         dims.size());
    }
    acl::required(dimSize, "dimSize") = dims[index];
  });
}

void aclSetTensorDescName(aclTensorDesc* desc, const char* name) {
  acl::call(__func__, [&] { acl::required(desc, "desc").name = name == nullptr ? "" : name; });
}

const char* aclGetTensorDescName(aclTensorDesc* desc) {
  return desc == nullptr ? "" : desc->name.c_str();
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  return new (std::nothrow) aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  return acl::call(__func__, [&] { delete &acl::required(dataBuffer, "dataBuffer"); });
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  return acl::call(__func__, [&] { acl::required(dataBuffer, "dataBuffer") = {data, size}; });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return dataBuffer == nullptr ? nullptr : dataBuffer->data;
}

uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer) {
  return static_cast<uint32_t>(aclGetDataBufferSizeV2(dataBuffer));
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
  return dataBuffer == nullptr ? 0 : dataBuffer->size;
}
