#include "cpu/loop/loop_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <set>

#include "cpu/loop/maker.h"
#include "formula/evaluate.h"
#include "formula/scalar.h"
#include "formula/typing.h"

namespace tilecast::test {
namespace {

using formula::real_in;

Element element_of(std::uint64_t bits, DType type) {
  return std::bit_cast<Element>(bits & (~std::uint64_t{0} >> (64 - 8 * size_of(type))));
}

std::uint64_t bits_of(const Element& element) { return std::bit_cast<std::uint64_t>(element); }

void add_integers(Column& column) {
  const auto add = [&](std::uint64_t bits) {
    column.values.push_back(element_of(bits, column.type));
    column.values.push_back(element_of(-bits, column.type));
  };
  for (const int bit : {0, 2, 3, 4, 5, 6, 7, 8, 11, 15, 24, 31, 32, 51, 53, 63}) {
    for (const int offset : {-1, 0, 1}) add((std::uint64_t{1} << bit) + offset);
  }
  // These round to f32 wrongly by way of f64.
  add((std::uint64_t{1} << 60) + (std::uint64_t{1} << 36) + 1);
  add((std::uint64_t{1} << 53) + (std::uint64_t{3} << 29) - 1);
}

void add_floats(Column& column) {
  const auto add = [&](double value) {
    for (const double signed_value : {value, -value}) {
      const std::uint64_t bits = bits_of(formula::from_real(signed_value, column.type));
      for (const int step : {-1, 0, 1})
        column.values.push_back(element_of(bits + step, column.type));
    }
  };
  for (const double value : {0.0,        0x1p-126,   0x1p-25,
                             0.1,        0.5,        1.0,
                             1 + 0x1p-8, 1 + 0x3p-8, 2.5,
                             3.0,        128.0,      256.0,
                             32768.0,    65520.0,    0x1p23,
                             0x1p31,     0x1p32,     0x1p52,
                             0x1p63,     0x1p70,     std::numeric_limits<double>::infinity()}) {
    add(value);
  }
}

/// Rows with a gap between them, which must stay as it is.
class Buffer {
 public:
  Buffer(DType type, std::int64_t count, std::int64_t rows, bool aligned)
      : size_(size_of(type)),
        count_(count),
        row_step_(count * size_ + (aligned ? cpu::kLineBytes : size_)),
        bytes_(rows * row_step_ + cpu::kLineBytes, kGap) {
    const auto address = reinterpret_cast<std::uintptr_t>(bytes_.data());
    first_ = bytes_.data() + (aligned ? -address % cpu::kLineBytes : size_);
  }

  cpu::Stream stream() const { return {first_, row_step_, 512}; }

  void set(std::int64_t i, const Element& element) { std::memcpy(at(i), &element, size_); }

  /// Leaves the gap's byte in its place.
  Element take(std::int64_t i) {
    Element element = {};
    std::memcpy(&element, at(i), size_);
    std::fill_n(at(i), size_, kGap);
    return element;
  }

  bool is_all_gap() const { return std::ranges::count(bytes_, kGap) == std::ssize(bytes_); }

 private:
  static constexpr std::byte kGap{0xA5};

  std::byte* at(std::int64_t i) const {
    return first_ + i / count_ * row_step_ + i % count_ * size_;
  }

  std::int64_t size_;
  std::int64_t count_;
  std::int64_t row_step_;
  std::vector<std::byte> bytes_;
  std::byte* first_;
};

bool agree(const Element& actual, const Element& expected, DType type, int ulps) {
  if (bits_of(actual) == bits_of(expected)) return true;
  if (kind_of(type) != Kind::floating) return false;
  const double a = real_in(actual, type);
  const double b = real_in(expected, type);
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  const auto [low, high] = std::minmax({bits_of(actual), bits_of(expected)});
  return high - low <= static_cast<std::uint64_t>(ulps);
}

class Check {
 public:
  Check(std::string_view text, std::vector<Column> inputs, const Arrangement& arrangement)
      : inputs_(std::move(inputs)),
        arrangement_(arrangement),
        total_(std::ssize(inputs_[0].values)),
        count_(total_ / arrangement.rows) {
    std::vector<DType> types;
    for (const Column& input : inputs_) types.push_back(input.type);
    program_ = program_of(text, types);
    const std::size_t outputs = program_.outputs.size();
    expected_.resize(total_ * outputs);
    std::vector<Element> arguments(inputs_.size());
    for (std::int64_t i = 0; i < total_; ++i) {
      for (std::size_t k = 0; k < inputs_.size(); ++k) arguments[k] = argument(k, i);
      formula::evaluate(program_, arguments, {}, {&expected_[i * outputs], outputs});
    }
  }

  /// Empty if all is well.
  std::string first_fault() const {
    const std::size_t outputs = program_.outputs.size();
    std::vector<Buffer> buffers;
    for (std::size_t k = 0; k < outputs && !arrangement_.in_place; ++k) {
      buffers.push_back(buffer_of(output_type(k)));
    }
    const std::size_t first_input = buffers.size();
    for (const Column& input : inputs_) {
      Buffer& buffer = buffers.emplace_back(buffer_of(input.type));
      for (std::int64_t i = 0; i < total_; ++i) buffer.set(i, input.values[i]);
    }
    cpu::Block block = {count_, arrangement_.rows, nullptr, {}};
    for (std::size_t k = 0; k < outputs; ++k) block.streams[k] = buffers[k].stream();
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      block.streams[outputs + k] = buffers[first_input + k].stream();
    }
    cpu::make_loop(program_, arrangement_.kind)->run(block);
    for (std::size_t k = 0; k < outputs; ++k) {
      if (std::string fault = fault_in(k, buffers[k]); !fault.empty()) return fault;
    }
    return "";
  }

 private:
  DType output_type(std::size_t k) const { return program_.steps[program_.outputs[k]].type; }

  Buffer buffer_of(DType type) const {
    return {type, count_, arrangement_.rows, arrangement_.kind.streaming};
  }

  Element argument(std::size_t k, std::int64_t i) const {
    const bool is_held = (arrangement_.kind.held >> k & 1) != 0;
    return inputs_[k].values[is_held ? i - i % count_ : i];
  }

  std::string fault_in(std::size_t output, Buffer& buffer) const {
    for (std::int64_t i = 0; i < total_; ++i) {
      const Element actual = buffer.take(i);
      const Element& expected = expected_[i * program_.outputs.size() + output];
      if (agree(actual, expected, output_type(output), arrangement_.ulps)) continue;
      std::string fault = fmt::format("element {} of output {} is {:#x}, not {:#x}, for", i, output,
                                      bits_of(actual), bits_of(expected));
      for (std::size_t k = 0; k < inputs_.size(); ++k) {
        fault += fmt::format(" {} {:#x}", name_of(inputs_[k].type), bits_of(argument(k, i)));
      }
      return fault;
    }
    return buffer.is_all_gap() ? "" : fmt::format("output {} was written outside its rows", output);
  }

  std::vector<Column> inputs_;
  Arrangement arrangement_;
  std::int64_t total_;
  std::int64_t count_;
  formula::Program program_;
  std::vector<Element> expected_;  ///< The outputs of each element in turn.
};

}  // namespace

Column edge_values(DType type) {
  if (type == DType::boolean) {
    return {type,
            {element_of(0, type), element_of(1, type), element_of(2, type), element_of(0x80, type),
             element_of(0xFF, type)}};
  }
  Column column = {type, {}};
  (kind_of(type) == Kind::floating ? add_floats : add_integers)(column);
  std::mt19937_64 random(index_of(type));
  for (int i = 0; i < 8; ++i) column.values.push_back(element_of(random(), type));
  std::set<std::uint64_t> seen;
  std::erase_if(column.values,
                [&](const Element& value) { return !seen.insert(bits_of(value)).second; });
  return column;
}

Column random_values(DType type, int count, unsigned seed) {
  std::mt19937 random(seed);
  const std::vector<Element> values = edge_values(type).values;
  Column column = {type, {}};
  for (int i = 0; i < count; ++i) column.values.push_back(values[random() % values.size()]);
  return column;
}

Column every_value(DType type) {
  Column column = {type, {}};
  for (int i = 0; i < 1 << (8 * size_of(type)); ++i) column.values.push_back(element_of(i, type));
  return column;
}

std::vector<Column> combinations(const std::vector<Column>& columns) {
  std::size_t total = 1;
  for (const Column& column : columns) total *= column.values.size();
  std::vector<Column> result;
  std::size_t run = 1;
  for (const auto& [type, values] : columns) {
    Column& column = result.emplace_back(Column{type, {}});
    for (std::size_t i = 0; i < total; ++i)
      column.values.push_back(values[i / run % values.size()]);
    run *= values.size();
  }
  return result;
}

formula::Program program_of(std::string_view text, const std::vector<DType>& types) {
  std::vector<formula::InputType> inputs;
  for (const DType type : types) inputs.push_back({type, false});
  return formula::assign_types(formula::parse(text), inputs).program;
}

testing::AssertionResult loops_are_right(std::string_view text, const std::vector<Column>& inputs,
                                         const Arrangement& arrangement) {
  const Check check(text, inputs, arrangement);
  for (const cpu::LoopMaker& maker : cpu::runnable_loop_makers()) {
    const cpu::ScopedLoopMaker scoped(maker);
    if (const std::string fault = check.first_fault(); !fault.empty()) {
      return testing::AssertionFailure()
             << text << " on " << cpu::describe_loop_maker() << ": " << fault;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace tilecast::test
