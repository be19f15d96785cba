// Tensors that own their memory, between pages that fault when touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/value.h"
#include "tilecast/tensor_view.h"

namespace tilecast::test {

using Shape = std::vector<std::int64_t>;

std::int64_t count_of(const Shape& shape);
Shape dense_strides(const Shape& shape);

/// At least `size` zeroed bytes: whole pages, with a guard page on either side.
class GuardedBuffer {
 public:
  explicit GuardedBuffer(std::size_t size);
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

/// Which guard page a tensor lies against, and how many elements short of it.
struct Placement {
  bool at_end = true;
  std::int64_t margin = 0;
};

/// Copies share the buffer, so a copy with other strides or another origin is an overlapping view.
struct Tensor {
  DType dtype = DType::f32;
  Shape shape;
  Shape strides;
  std::shared_ptr<GuardedBuffer> buffer;
  std::int64_t origin = 0;  ///< Of element [0, 0, ...] in the buffer, in bytes.

  std::byte* data() const { return buffer->bytes().data() + origin; }
  TensorView view() const { return {data(), dtype, shape, strides}; }

  /// Another view of the same memory, starting `shift` elements on.
  Tensor restrided(const Shape& new_shape, const Shape& new_strides, std::int64_t shift = 0) const;

  /// By position in row-major order.
  std::int64_t offset_of(std::int64_t index) const;  ///< In bytes, from the origin.
  Value get(std::int64_t index) const;
  void set(std::int64_t index, Value value) const;
  std::vector<double> values() const;
};

Tensor make_tensor(DType dtype, const Shape& shape);
Tensor make_tensor(DType dtype, const Shape& shape, const Shape& strides, Placement placement = {});

/// A dense tensor that holds `values`, repeated as often as it takes.
Tensor tensor_of(DType dtype, const Shape& shape, const std::vector<Number>& values);
Tensor tensor_of_bits(DType dtype, const Shape& shape, const std::vector<std::uint64_t>& bits);

std::string describe(const Tensor& tensor);

}  // namespace tilecast::test
