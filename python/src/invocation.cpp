#include "invocation.h"

#include <array>
#include <optional>

#include "core/refuse.h"
#include "dlpack.h"
#include "numpy_arrays.h"
#include "torch_tensors.h"

namespace tilecast::python {
namespace {

namespace nb = nanobind;

/// A smaller call is over in microseconds, while getting the GIL back can take milliseconds.
constexpr std::int64_t kElementsToReleaseGil = 1 << 15;

enum class Source { unknown, numpy, torch, borrowed };

Source read_array(nb::handle object, Array& array) {
  if (read_numpy(object, array)) return Source::numpy;
  if (read_torch(object, array)) return Source::torch;
  if (!nb::isinstance<Borrowed>(object)) return Source::unknown;
  array = nb::cast<const Borrowed&>(object).array;
  return Source::borrowed;
}

bool is_number(nb::handle object) {
  PyObject* raw = object.ptr();
  return PyLong_CheckExact(raw) || PyFloat_CheckExact(raw) || PyBool_Check(raw);
}

/// A call's inputs and factors, as the core takes them.
class Reader {
 public:
  explicit Reader(const Invocation& call) : call_(call), signature_(call.op.signature) {
    if (std::ssize(call.inputs) != signature_.input_count() ||
        std::ssize(call.factors) != signature_.factor_count()) {
      refuse<TypeError>(signature_, "takes {} inputs and {} factors", signature_.input_count(),
                        signature_.factor_count());
    }
  }

  /// False if some argument is of no kind that we can use directly.
  bool read() {
    for (std::size_t i = 0; i < call_.inputs.size(); ++i) {
      if (!read_input(i)) return false;
    }
    for (std::size_t i = 0; i < call_.factors.size(); ++i) {
      if (!is_number(call_.factors[i])) return false;
      factors_[i] = read_number(call_.factors[i]);
    }
    if (has_huge_integer_) turn_huge_integers_to_floats();
    return true;
  }

  Arguments arguments() const {
    return {{inputs_.data(), call_.inputs.size()}, {factors_.data(), call_.factors.size()}};
  }

  bool has_torch() const { return has_torch_; }

 private:
  /// Room for a view. Unlike a std::optional, it is not cleared first.
  union Slot {
    Slot() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
    TensorView view;
  };

  bool read_input(std::size_t i) {
    if (is_number(call_.inputs[i])) {
      inputs_[i] = read_number(call_.inputs[i]);
      return true;
    }
    Array array;
    const Source source = read_array(call_.inputs[i], array);
    if (source == Source::unknown) return false;
    has_torch_ |= source == Source::torch;
    inputs_[i] = *new (&slots_[i].view) TensorView(array.view());
    return true;
  }

  /// An integer beyond i64 reads as 0 until the result's type is known.
  Number read_number(nb::handle object) {
    if (PyBool_Check(object.ptr())) return object.ptr() == Py_True;
    if (PyFloat_CheckExact(object.ptr())) return PyFloat_AS_DOUBLE(object.ptr());
    int overflow = 0;
    const long long value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    has_huge_integer_ |= overflow != 0;
    return overflow != 0 ? 0 : value;
  }

  [[gnu::cold]] void turn_huge_integers_to_floats() {
    const DType dtype = infer(signature_, arguments()).dtype;
    const auto turn = [&](nb::handle object, const char* name, auto& target) {
      int overflow = 0;
      if (PyLong_CheckExact(object.ptr())) PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
      if (overflow == 0) return;
      target = Number(PyLong_AsDouble(object.ptr()));
      if (PyErr_Occurred() != nullptr || kind_of(dtype) != Kind::floating) {
        PyErr_Clear();
        refuse<ValueError>(signature_, "{} is an integer that does not fit in {}", name,
                           name_of(dtype));
      }
    };
    for (std::size_t i = 0; i < call_.inputs.size(); ++i) {
      turn(call_.inputs[i], signature_.inputs[i].name, inputs_[i]);
    }
    for (std::size_t i = 0; i < call_.factors.size(); ++i) {
      turn(call_.factors[i], signature_.factors[i], factors_[i]);
    }
  }

  const Invocation& call_;
  const Signature& signature_;
  std::array<Slot, kMaxInputs> slots_;
  std::array<Operand, kMaxInputs> inputs_ = {false, false, false, false};
  std::array<Number, kMaxFactors> factors_ = {1, 1};
  bool has_torch_ = false;
  bool has_huge_integer_ = false;
};

Backend read_backend(const Invocation& call) {
  if (!PyUnicode_Check(call.backend.ptr())) {
    refuse<TypeError>(call.op.signature, "backend must be a str, but is {}",
                      Py_TYPE(call.backend.ptr())->tp_name);
  }
  Py_ssize_t size = 0;
  const char* name = PyUnicode_AsUTF8AndSize(call.backend.ptr(), &size);
  if (name == nullptr) throw nb::python_error();
  return backend_named({name, static_cast<std::size_t>(size)});
}

void execute(const Operator& op, const Arguments& arguments, const TensorView& out,
             Backend backend) {
  std::optional<nb::gil_scoped_release> release;
  if (backend != Backend::cpu || element_count(out.shape()) >= kElementsToReleaseGil) {
    release.emplace();
  }
  run(op, arguments, out, backend);
}

nb::object run_into_out(const Invocation& call, const Reader& reader, Backend backend) {
  Array out;
  const Source source = read_array(call.out, out);
  if (source == Source::unknown) return {};
  if ((reader.has_torch() || source == Source::torch) && torch_is_watching()) return {};
  if (!out.writable) refuse<ValueError>(call.op.signature, "out is read-only");
  execute(call.op, reader.arguments(), out.view(), backend);
  if (source == Source::torch) mark_torch_written(call.out);
  return nb::borrow(call.out);
}

}  // namespace

nb::object try_run(const Invocation& call, ResultKind kind) {
  const Backend backend = read_backend(call);
  Reader reader(call);
  if (!reader.read()) return {};
  if (!call.out.is_none()) return run_into_out(call, reader, backend);
  if (reader.has_torch() && torch_is_watching()) return {};

  const Result result = infer(call.op.signature, reader.arguments());
  const auto natural = reader.has_torch() ? new_torch : new_numpy;
  void* data = nullptr;
  nb::object object = (kind == ResultKind::capsule ? dlpack::new_capsule : natural)(result, data);
  execute(call.op, reader.arguments(), TensorView(data, result.dtype, result.shape), backend);
  return object;
}

Result infer_result(const Invocation& call) {
  Reader reader(call);
  if (!reader.read()) refuse<TypeError>(call.op.signature, "an argument is of an unknown kind");
  return infer(call.op.signature, reader.arguments());
}

}  // namespace tilecast::python
