"""NumPy arrays, plain numbers and DLPack producers."""

import types

import numpy as np
import pytest
from arrays import BF16, LAYOUTS, assert_same, calls, expected, laid_out
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided

import tilecast as tc

X = np.arange(6, dtype=np.float32).reshape(2, 3)
X.flags.writeable = False


class Producer:
    """An array of some other library."""

    def __init__(self, array, device=1):
        self.array, self.device = array, device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return (self.device, 0)


class OldProducer(Producer):
    def __dlpack__(self):
        return self.array.__dlpack__()


class StandardProducer(Producer):
    def __array_namespace__(self):
        return types.SimpleNamespace(from_dlpack=lambda x: StandardProducer(np.from_dlpack(x)))


@given(calls())
def test_new_results_match_numpy(call):
    name, inputs, factors = call
    for x in inputs:
        x.flags.writeable = False
    result = getattr(tc, name)(*inputs, **factors)
    assert_same(result, expected(*call))
    assert result.flags.c_contiguous and result.flags.writeable


@given(calls(), st.sampled_from(LAYOUTS))
def test_out_may_have_any_layout(call, layout):
    name, inputs, factors = call
    wanted = expected(*call)
    out = laid_out(np.ones_like(wanted), layout)
    assert getattr(tc, name)(*inputs, **factors, out=out) is out
    assert_same(out, wanted)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_out_may_overlap_an_input(layout):
    x = laid_out(np.arange(100.0), layout)
    tc.add(x[:-1], x[1:], out=x[1:])
    assert x[1:].tolist() == list(range(1, 199, 2))


@pytest.mark.parametrize(
    ("x1", "x2", "dtype", "value"),
    [
        (1, 2, "i8", 3),
        (1, 0.5, "f4", 1.5),
        (True, False, "?", True),
        (np.array(1, "i1"), 2, "i1", 3),
        (np.array(1, "i1"), 0.5, "f4", 1.5),
        (np.array(1, "f2"), np.float64(2), "f8", 3),
        (np.array(1, np.longlong), np.int8(2), "i8", 3),
        (BF16.type(1), 2, BF16, 3),
        (np.array(0.0), 2**80, "f8", 2.0**80),
    ],
)
def test_numbers_and_scalars(x1, x2, dtype, value):
    assert_same(tc.add(x1, x2), np.array(value, dtype))


def test_factors_may_be_numpy_scalars():
    assert_same(tc.add(X, X, alpha=np.float16(0.5)), X * np.float32(1.5))


def test_a_subclass_is_read_and_written_as_an_array(tmp_path):
    mapped = np.memmap(tmp_path / "x", X.dtype, "w+", shape=X.shape)
    assert tc.add(X, 1, out=mapped) is mapped
    assert_same(tc.add(mapped, 1), X + 2)


@pytest.mark.parametrize("kind", [Producer, OldProducer])
def test_dlpack_inputs(kind):
    assert_same(tc.add(kind(X.copy().T), 1), X.T + 1)


def test_a_result_returns_to_its_namespace():
    assert_same(tc.add(X, StandardProducer(X.copy())).array, X + X)


def test_dlpack_out():
    out = Producer(np.zeros_like(X))
    if np.lib.NumpyVersion(np.__version__) >= "2.1.0":  # Older ones cannot say "writable".
        assert tc.add(X, 1, out=out) is out
        assert_same(out.array, X + 1)
    with pytest.raises(ValueError, match="out is read-only"):
        tc.add(X, 1, out=OldProducer(out.array))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"x2": None}, TypeError, "add: x2 must be an array.*NoneType"),
        ({"x2": [1, 2, 3]}, TypeError, "x2 must be an array.*list"),
        ({"x2": 1j}, TypeError, "complex"),
        ({"x2": X.astype("c8")}, TypeError, "x2 has the unsupported type complex64"),
        ({"x2": X.astype("u4")}, TypeError, "uint32"),
        ({"x2": X.astype(object)}, TypeError, "object"),
        ({"x2": np.ma.array(X)}, TypeError, "masked"),
        ({"x2": Producer(X.astype("u2"))}, TypeError, "x2 has an unsupported type"),
        ({"x2": Producer(X, device=2)}, ValueError, "x2 is not on the CPU"),
        ({"x2": X.T}, ValueError, r"do not broadcast: x1 \[2, 3\], x2 \[3, 2\]"),
        ({"x2": 10**400}, ValueError, "x2 is an integer that does not fit in f32"),
        ({"x1": X.astype("i8"), "x2": 2**63}, ValueError, "does not fit in i64"),
        ({"x1": X.astype("i1"), "x2": 300}, ValueError, "300, which does not fit in i8"),
        ({"x1": X.astype("i4"), "x2": 1, "alpha": 0.5}, TypeError, "alpha is the float"),
        ({"alpha": "2"}, TypeError, "alpha must be"),
        ({"backend": "gpu"}, ValueError, "cpu, sim or npu"),
        ({"backend": None}, TypeError, "backend must be a str"),
        ({"out": X}, ValueError, "out is read-only"),
        ({"out": 3}, TypeError, "out must be an array"),
        ({"out": np.zeros(3, "f4")}, ValueError, "out has shape"),
        ({"out": np.zeros((2, 3), "i4")}, TypeError, "cannot hold"),
        ({"out": as_strided(np.zeros(9, "f4"), (2, 3), (4, 4))}, ValueError, "overlaps itself"),
        ({"out": as_strided(np.zeros(9, "f4"), (2, 3), (14, 6))}, ValueError, "overlaps itself"),
    ],
)
def test_bad_arguments_are_refused_before_writing(arguments, error, message):
    out = np.full_like(X, 7)
    with pytest.raises(error, match=message):
        tc.add(**{"x1": X, "x2": X, "out": out, **arguments})
    assert (out == 7).all()


@pytest.mark.parametrize(
    ("dtype", "arguments"),
    [("f2", {"x2": -1e9}), ("f2", {"x2": 65520}), (BF16, {"x2": 3.4e38}), ("f2", {"alpha": 1e39})],
)
def test_a_number_that_becomes_infinite_is_reported_as_by_numpy(dtype, arguments):
    x = np.ones(2, dtype)
    arguments = {"x1": x, "x2": x, **arguments}
    with pytest.warns(RuntimeWarning, match="overflow encountered in cast"):
        assert np.isinf(tc.add(**arguments)).all()
    with np.errstate(over="raise"), pytest.raises(FloatingPointError):
        tc.add(**arguments, out=x)
    assert (x == 1).all()


@pytest.mark.filterwarnings("error")
def test_other_large_numbers_are_not_reported():
    x = np.zeros(1, "f2")
    assert tc.add(x, 65519)[0] == 65504 and tc.add(x, -np.inf)[0] == -np.inf
    assert tc.add(x, x, alpha=1e9)[0] == 0 and tc.fuse("x * k")(x, 1e9)[0] == 0
