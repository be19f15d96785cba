#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector(const void* data, size_t size) : data_(data), size_(size) {}

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_; }

 private:
  const void* data_;
  size_t size_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector : public ContinuousVector {
 public:
  const ContinuousVector* Get(size_t index) const {
    return index < GetSize() ? static_cast<const ContinuousVector*>(GetData()) + index : nullptr;
  }
};

}  // namespace gert

namespace tilecast_sim {
namespace host {

struct Node;

enum class ReadAs { kInteger, kFloat, kDouble, kBytes, kList };

template <typename T>
constexpr ReadAs read_as() {
  return std::is_base_of<gert::ContinuousVector, T>::value             ? ReadAs::kList
         : std::is_same<T, float>::value                               ? ReadAs::kFloat
         : std::is_same<T, double>::value                              ? ReadAs::kDouble
         : std::is_integral<T>::value && !std::is_same<T, char>::value ? ReadAs::kInteger
                                                                       : ReadAs::kBytes;
}

}  // namespace host
}  // namespace tilecast_sim

namespace gert {

class RuntimeAttrs {
 public:
  explicit RuntimeAttrs(const tilecast_sim::host::Node& node) : node_(&node) {}

  size_t GetAttrNum() const;

  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    using Plain = typename std::remove_cv<T>::type;
    return static_cast<const T*>(find(index, tilecast_sim::host::read_as<Plain>()));
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

 private:
  const void* find(size_t index, tilecast_sim::host::ReadAs how) const;

  const tilecast_sim::host::Node* node_;
};

}  // namespace gert
