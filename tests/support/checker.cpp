#include "support/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/reference.h"

namespace tilecast::test {
namespace {

bool holds(const GuardedBuffer& buffer, const std::vector<std::byte>& bytes) {
  return std::memcmp(buffer.bytes().data(), bytes.data(), bytes.size()) == 0;
}

/// Says which element of `tensor` lies at byte `offset` of its buffer.
std::string locate(const Tensor& tensor, std::int64_t offset) {
  const std::int64_t count = count_of(tensor.shape);
  for (std::int64_t flat = 0; flat < count; ++flat) {
    if (tensor.origin + tensor.offset_of(flat) == offset) return fmt::format("element {}", flat);
  }
  return fmt::format("byte {}, outside the view,", offset);
}

}  // namespace

Checker::Checker(Call call) : call_(std::move(call)), expected_(expected_buffer(call_)) {
  const auto remember = [&](const Tensor& tensor) {
    const std::span<std::byte> bytes = tensor.buffer->bytes();
    before_.push_back({tensor.buffer, {bytes.begin(), bytes.end()}});
  };
  remember(call_.out);
  for (const Input& input : call_.inputs) {
    const auto* tensor = std::get_if<Tensor>(&input);
    if (tensor != nullptr && tensor->buffer != call_.out.buffer) remember(*tensor);
  }
}

testing::AssertionResult Checker::check(Backend backend) {
  std::ranges::copy(before_[0].bytes, call_.out.buffer->bytes().begin());
  std::string fault;
  try {
    execute(call_, backend);
    fault = compare_output();
  } catch (const Error& error) {
    fault = std::string("refused: ") + error.what();
  }
  for (std::size_t i = 1; i < before_.size(); ++i) {
    if (!holds(*before_[i].buffer, before_[i].bytes)) fault += " an input's buffer was changed";
  }
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << "\n" << describe(call_);
}

std::string Checker::compare_output() {
  const Tensor& out = call_.out;
  if (holds(*out.buffer, expected_)) return {};
  const std::byte* actual = out.buffer->bytes().data();
  std::string first;
  std::int64_t wrong = 0;
  for (std::int64_t offset = 0; offset < std::ssize(expected_); offset += width(out.dtype)) {
    const Value got = load(out.dtype, actual + offset);
    const Value want = load(out.dtype, &expected_[offset]);
    if (got.bits == want.bits) continue;
    if (is_nan(got) && is_nan(want)) {
      store(got, &expected_[offset]);  // The next run will most likely pass the quick comparison.
    } else if (wrong++ == 0) {
      first = fmt::format("{} is {}, not {}", locate(out, offset), describe(got), describe(want));
    }
  }
  return wrong == 0 ? "" : fmt::format("{}; {} wrong in all", first, wrong);
}

}  // namespace tilecast::test
