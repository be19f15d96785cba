#include "invocation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <string_view>

#include "core/refuse.h"
#include "dlpack.h"
#include "numpy_arrays.h"
#include "torch_tensors.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

/// A smaller call is over in microseconds, while getting the GIL back can take milliseconds.
constexpr std::int64_t kElementsToReleaseGil = 1 << 15;

/// No number up to this overflows any float type.
constexpr double kLargestF16 = 65504;

enum class Source : std::uint8_t { unknown, numpy, torch, borrowed };

Source read_array(nb::handle object, Array& array) {
  if (read_numpy(object, array)) return Source::numpy;
  if (read_torch(object, array)) return Source::torch;
  if (!nb::isinstance<Borrowed>(object)) return Source::unknown;
  array = nb::cast<const Borrowed&>(object).array;
  return Source::borrowed;
}

/// Room for values. Unlike an array of them, it takes no time to make.
template <class T, int Count>
union Slots {
  static_assert(std::is_trivially_destructible_v<T>);
  Slots() {}  // NOLINT(modernize-use-equals-default): that would be deleted.

  template <class... Args>
  T& make(std::size_t index, const Args&... args) {
    return *std::construct_at(&items[index], args...);
  }

  T items[Count];
};

/// A call's operands, as the engines take them.
class Inputs {
 public:
  Inputs(const Callee& callee, std::span<PyObject* const> objects)
      : callee_(callee), objects_(objects) {}

  /// False if some operand is of no kind that we can use directly.
  bool read() {
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (is_number(objects_[i])) {
        operands_.make(i, read_number(objects_[i]));
      } else if (!is_input(i) || !read_tensor(i)) {
        return false;
      }
    }
    if (has_huge_integer_) turn_huge_integers_to_floats();
    return true;
  }

  std::span<const Operand> operands() const { return {operands_.items, objects_.size()}; }
  bool has_torch() const { return has_torch_; }

  /// Only a named operator rounds its numbers to the tensors' type.
  void report_overflows() const {
    if (has_large_number_ && callee_.op() != nullptr) report_each_overflow();
  }

 private:
  bool is_input(std::size_t i) const { return static_cast<int>(i) < callee_.input_count(); }

  bool read_tensor(std::size_t i) {
    Array array;
    const Source source = read_array(objects_[i], array);
    if (source == Source::unknown) return false;
    has_torch_ |= source == Source::torch;
    operands_.make(i, views_.make(i, array.data, array.dtype, array.shape, array.strides));
    return true;
  }

  /// An integer beyond i64 reads as 0 until the results' types are known.
  Number read_number(PyObject* object) {
    if (PyBool_Check(object)) return object == Py_True;
    if (PyFloat_CheckExact(object)) return noting_size(PyFloat_AS_DOUBLE(object));
    int overflow = 0;
    const long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    has_huge_integer_ |= overflow != 0;
    return noting_size(overflow != 0 ? 0 : value);
  }

  template <class T>
  T noting_size(T value) {
    const double size = std::abs(static_cast<double>(value));
    has_large_number_ |= size > kLargestF16 && std::isfinite(size);
    return value;
  }

  /// The type that keeps an integer from being read as a float, if there is one.
  std::optional<DType> type_against_floats() const {
    const Results results = callee_.infer(operands());
    bool has_float = std::ranges::any_of(operands(), [](const Operand& operand) {
      return operand.tensor() != nullptr && kind_of(operand.tensor()->dtype()) == Kind::floating;
    });
    for (const DType dtype : std::span(results.dtypes).first(callee_.output_count())) {
      if (kind_of(dtype) == Kind::integer) return dtype;
      has_float |= kind_of(dtype) == Kind::floating;
    }
    return has_float ? std::nullopt : std::optional(DType::i64);
  }

  [[gnu::cold]] void turn_huge_integers_to_floats() {
    const std::optional<DType> obstacle = type_against_floats();
    const DType dtype = obstacle.value_or(callee_.infer(operands()).dtypes[0]);
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      int overflow = 0;
      if (PyLong_CheckExact(objects_[i])) PyLong_AsLongLongAndOverflow(objects_[i], &overflow);
      if (overflow == 0) continue;
      operands_.make(i, noting_size(PyLong_AsDouble(objects_[i])));
      if (PyErr_Occurred() != nullptr || obstacle) {
        PyErr_Clear();
        refuse<ValueError>(callee_.name(), "{} is an integer that does not fit in {}",
                           callee_.parameters()[i], name_of(dtype));
      }
    }
  }

  void report_each_overflow() const {
    const DType result = callee_.infer(operands()).dtypes[0];
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (operands()[i].tensor() != nullptr) continue;
      const auto widen = [](auto value) { return static_cast<double>(value); };
      report_if_overflows(std::visit(widen, operands()[i].number().value()),
                          is_input(i) ? result : computing_type(result));
    }
  }

  const Callee& callee_;
  std::span<PyObject* const> objects_;
  bool has_torch_ = false;
  bool has_huge_integer_ = false;
  bool has_large_number_ = false;
  Slots<Operand, kMostInputs> operands_;
  Slots<ConstTensorView, kMostInputs> views_;
};

/// A call's outputs: those that were given, and new ones for the rest.
class Outputs {
 public:
  explicit Outputs(const Invocation& call) : call_(call) {
    if (call.outs.size() == 1) return;
    result_ = nb::steal(PyTuple_New(std::ssize(call.outs)));
    if (!result_.is_valid()) throw nb::python_error();
  }

  /// False if some `out` is of no kind that we can use directly.
  bool read_given() {
    for (std::size_t i = 0; i < call_.outs.size(); ++i) {
      if (call_.outs[i] == Py_None) {
        needs_new_ = true;
      } else if (!read(i)) {
        return false;
      }
    }
    return true;
  }

  void make_new(std::span<const Operand> operands, decltype(&new_numpy) make) {
    if (!needs_new_) return;
    const Results results = call_.callee.infer(operands);
    const Dims strides = result_strides(results.shape, call_.order, operands);
    for (std::size_t i = 0; i < call_.outs.size(); ++i) {
      if (call_.outs[i] != Py_None) continue;
      void* data = nullptr;
      keep(i, make({results.dtypes[i], results.shape, strides}, data));
      views_.make(i, data, results.dtypes[i], results.shape, strides);
    }
  }

  std::span<const TensorView> views() const { return {views_.items, call_.outs.size()}; }
  bool has_torch() const { return torch_count_ > 0; }

  nb::object finish() {
    for (std::size_t i = 0; i < torch_count_; ++i) mark_torch_written(torch_tensors_[i]);
    return std::move(result_);
  }

 private:
  bool read(std::size_t i) {
    PyObject* out = call_.outs[i];
    Array array;
    const Source source = read_array(out, array);
    if (source == Source::unknown) return false;
    if (source == Source::torch) {
      if (!torch_allows_writing(out)) return false;
      torch_tensors_[torch_count_++] = out;
    }
    if (!array.writable) {
      refuse<ValueError>(call_.callee.name(), "{} is read-only",
                         call_.callee.output_name(static_cast<int>(i)));
    }
    views_.make(i, array.data, array.dtype, array.shape, array.strides);
    keep(i, nb::borrow(out));
    return true;
  }

  void keep(std::size_t i, nb::object output) {
    if (call_.outs.size() == 1) {
      result_ = std::move(output);
    } else {
      PyTuple_SET_ITEM(result_.ptr(), i, output.release().ptr());
    }
  }

  const Invocation& call_;
  nb::object result_;
  bool needs_new_ = false;
  std::size_t torch_count_ = 0;
  std::array<PyObject*, kMostOutputs> torch_tensors_;
  Slots<TensorView, kMostOutputs> views_;
};

std::string_view read_text(const Callee& callee, const char* parameter, nb::handle object) {
  if (!PyUnicode_Check(object.ptr())) {
    refuse<TypeError>(callee.name(), "{} must be a str, but is {}", parameter,
                      Py_TYPE(object.ptr())->tp_name);
  }
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<std::size_t>(size)};
}

void execute(const Invocation& call, std::span<const Operand> operands,
             std::span<const TensorView> outputs) {
  std::optional<nb::gil_scoped_release> release;
  if (call.backend != Backend::cpu || element_count(outputs[0].shape()) >= kElementsToReleaseGil) {
    release.emplace();
  }
  call.callee.run(operands, outputs, call.backend);
}

}  // namespace

Backend read_backend(const Callee& callee, nb::handle name) {
  return backend_named(read_text(callee, "backend", name));
}

Order read_order(const Callee& callee, nb::handle name) {
  const std::string_view text = read_text(callee, "order", name);
  if (text == "C") return Order::row_major;
  if (text == "K") return Order::keep;
  refuse<ValueError>(callee.name(), "order must be 'C' or 'K', but is '{}'", text);
}

bool is_number(nb::handle object) {
  PyObject* raw = object.ptr();
  return PyLong_CheckExact(raw) || PyFloat_CheckExact(raw) || PyBool_Check(raw);
}

nb::object try_run(const Invocation& call, ResultKind kind) {
  Inputs inputs(call.callee, call.operands);
  Outputs outputs(call);
  if (!inputs.read() || !outputs.read_given()) return {};
  if ((inputs.has_torch() || outputs.has_torch()) && torch_is_watching()) return {};

  inputs.report_overflows();
  const auto natural = inputs.has_torch() ? new_torch : new_numpy;
  outputs.make_new(inputs.operands(), kind == ResultKind::capsule ? dlpack::new_capsule : natural);
  execute(call, inputs.operands(), outputs.views());
  return outputs.finish();
}

Results infer_results(const Callee& callee, std::span<PyObject* const> operands) {
  Inputs inputs(callee, operands);
  if (!inputs.read()) refuse<TypeError>(callee.name(), "an argument is of an unknown kind");
  return callee.infer(inputs.operands());
}

}  // namespace tilecast::python
