#include "support/tensor.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

namespace tilecast::test {
namespace {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

std::int64_t count_of(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) count *= size;
  return count;
}

Shape dense_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

GuardedBuffer::GuardedBuffer(std::size_t size) {
  const std::size_t page = page_size();
  const std::size_t usable = (std::max<std::size_t>(size, 1) + page - 1) / page * page;
  void* mapping = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  bytes_ = {static_cast<std::byte*>(mapping) + page, usable};
  if (mprotect(bytes_.data(), usable, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping, usable + 2 * page);
    throw std::bad_alloc();
  }
}

GuardedBuffer::~GuardedBuffer() {
  munmap(bytes_.data() - page_size(), bytes_.size() + 2 * page_size());
}

Tensor Tensor::restrided(const Shape& new_shape, const Shape& new_strides,
                         std::int64_t shift) const {
  return {dtype, new_shape, new_strides, buffer, origin + shift * width(dtype)};
}

std::int64_t Tensor::offset_of(std::int64_t index) const {
  std::int64_t offset = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    offset += index % shape[axis] * strides[axis];
    index /= shape[axis];
  }
  return offset * width(dtype);
}

Value Tensor::get(std::int64_t index) const { return load(dtype, data() + offset_of(index)); }

void Tensor::set(std::int64_t index, Value value) const {
  store(value.dtype == dtype ? value : convert(value, dtype), data() + offset_of(index));
}

std::vector<double> Tensor::values() const {
  std::vector<double> all(count_of(shape));
  for (std::int64_t i = 0; i < std::ssize(all); ++i) all[i] = to_double(get(i));
  return all;
}

Tensor make_tensor(DType dtype, const Shape& shape) {
  return make_tensor(dtype, shape, dense_strides(shape));
}

Tensor make_tensor(DType dtype, const Shape& shape, const Shape& strides, Placement placement) {
  // In elements, either side of the origin.
  std::int64_t before = 0;
  std::int64_t after = 0;
  if (count_of(shape) > 0) {
    after = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t reach = (shape[axis] - 1) * strides[axis];
      before += std::max<std::int64_t>(-reach, 0);
      after += std::max<std::int64_t>(reach, 0);
    }
  }
  const int size = width(dtype);
  const auto buffer = std::make_shared<GuardedBuffer>((before + after + placement.margin) * size);
  const std::int64_t origin = placement.at_end
                                  ? std::ssize(buffer->bytes()) - (after + placement.margin) * size
                                  : (before + placement.margin) * size;
  return {dtype, shape, strides, buffer, origin};
}

Tensor tensor_of(DType dtype, const Shape& shape, const std::vector<Number>& values) {
  std::vector<std::uint64_t> bits;
  bits.reserve(values.size());
  for (const Number& number : values) bits.push_back(convert(value_of(number), dtype).bits);
  return tensor_of_bits(dtype, shape, bits);
}

Tensor tensor_of_bits(DType dtype, const Shape& shape, const std::vector<std::uint64_t>& bits) {
  Tensor tensor = make_tensor(dtype, shape);
  const std::int64_t count = count_of(shape);
  for (std::int64_t i = 0; i < count; ++i) tensor.set(i, {dtype, bits[i % bits.size()]});
  return tensor;
}

std::string describe(const Tensor& tensor) {
  return fmt::format("{} [{}] strides [{}] at {} (byte {} of {})", type_name(tensor.dtype),
                     fmt::join(tensor.shape, ", "), fmt::join(tensor.strides, ", "),
                     fmt::ptr(tensor.data()), tensor.origin, tensor.buffer->bytes().size());
}

}  // namespace tilecast::test
