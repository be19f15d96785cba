"""tc.fuse on NumPy arrays: texts, tracing, arguments, and functions as objects."""

import copy
import functools
import inspect
import math
import pickle
import pydoc
import re
from pathlib import Path

import numpy as np
import pytest
from arrays import LAYOUTS, assert_same, laid_out
from hypothesis import given
from hypothesis import strategies as st

import tilecast as tc

RNG = np.random.default_rng(0)
X, Y = RNG.uniform(0.1, 0.9, (3, 5)).astype("f4"), RNG.uniform(0.1, 0.9, 5).astype("f4")
X.flags.writeable = Y.flags.writeable = False


def adam(p, g, m, v, lr=1e-3, *, eps=1e-8):
    """One step of Adam."""
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * g * g
    return p - lr * m / (np.sqrt(v) + eps), m, v


def test_a_text_takes_inputs_by_position_or_name():
    scale = tc.fuse("t = x * s; t - x")
    for result in (scale(X, Y), scale(X, s=Y), scale(s=Y, x=X), scale.__call__(X, s=Y)):
        assert_same(result, X * Y - X)


def test_a_faulty_text_says_where():
    with pytest.raises(ValueError, match=r"(?s)2.*did you mean 'sigmoid'"):
        tc.fuse("t = x\nsigmod(t)")
    with pytest.raises(ValueError, match="column 5"):
        tc.fuse("x + \udc80")
    with pytest.raises(TypeError, match="a text or a function"):
        tc.fuse(3)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_several_outputs_may_be_inputs(layout):
    p, m, v = (laid_out(X * k, layout) for k in (1, 2, 3))
    wanted = adam(X, Y, X * 2, X * 3, 0.25)
    results = tc.fuse(adam)(p, Y, m, v, 0.25, out=(p, m, v))
    for result, out, value in zip(results, (p, m, v), wanted, strict=True):
        assert result is out
        assert_same(out, value)


def test_out_may_leave_some_results_new():
    out = np.empty(X.shape, "f8")
    new, given = tc.fuse("x < y, x + y")(X, Y, out=[None, out])
    assert given is out and (out == X + Y).all()
    assert_same(new, X < Y)
    assert tc.fuse("-x")(X, out=(out,)) is out


def test_defaults_and_keywords():
    fused = tc.fuse(adam)
    assert_same(fused(X, Y, X, X)[0], adam(X, Y, X, X)[0])
    assert_same(fused(X, Y, X, X, eps=0.5, lr=Y)[0], adam(X, Y, X, X, Y, eps=0.5)[0])


@pytest.mark.parametrize(
    ("args", "kwargs", "error", "message"),
    [
        ((X,), {}, TypeError, "'y' is missing"),
        ((X, Y, 1), {}, TypeError, "takes 2 positional arguments, but got 3"),
        ((X, Y), {"y": Y}, TypeError, "two values for 'y'"),
        ((), {"x": X, "y": Y}, TypeError, "no keyword argument 'x'"),
        ((X, "y"), {}, TypeError, "y must be an array"),
        ((X, X.T), {}, ValueError, "do not broadcast"),
        ((X.astype("i1"), 300), {}, ValueError, "does not fit in i8"),
        ((X.astype("i8"), 2**70), {}, ValueError, "y is an integer that does not fit in i64"),
        ((X > 0, True), {}, TypeError, "does not take bool"),
        ((X, Y), {"order": "F"}, ValueError, "'C' or 'K'"),
        ((X, Y), {"order": 1}, TypeError, "order must be a str"),
        ((X, Y), {"backend": "gpu"}, ValueError, "cpu, sim or npu"),
        ((X, Y), {"out": X.copy()}, TypeError, "one array for each output"),
        ((X, Y), {"out": (X.copy(),)}, TypeError, "one array for each output"),
        ((X, Y), {"out": (None, X)}, ValueError, r"out\[1\] is read-only"),
        ((X, Y), {"out": (None, 3)}, TypeError, r"out\[1\] must be an array"),
        ((X, Y), {"out": (X.copy(),) * 2}, ValueError, "overlap"),
        ((X, Y), {"out": (laid_out(X, "swapped"),) * 2}, ValueError, "overlap"),
    ],
)
def test_bad_calls(args, kwargs, error, message):
    with pytest.raises(error, match=message):
        tc.fuse(lambda x, /, y: (x + y, x - y))(*args, **kwargs)


@given(st.permutations(range(4)), st.booleans())
def test_order_k_keeps_the_layout_of_the_first_largest_input(axes, is_reversed):
    x = np.arange(120.0).reshape(2, 3, 4, 5).transpose(axes)[:: -1 if is_reversed else 1]
    small, row_major = np.ones(x.shape[1:]), np.ascontiguousarray(x)
    total = tc.fuse("a + b + c")
    for result in (total(small, x, row_major), tc.add(x, x + 1, order="K")):
        assert result.strides == np.empty_like(x).strides and result.flags.owndata
        assert_same(result, 2 * x + 1)
    for result in (total(row_major, x, 1), total(x, x, 1, order="C"), tc.add(x, x)):
        assert result.flags.c_contiguous


def test_order_k_leaves_broadcast_axes_in_place():
    x = np.ones((4, 5, 1), order="F").transpose(0, 2, 1)
    assert tc.fuse("x + y")(x, np.ones((2, 1, 3, 1))).strides == (480, 8, 32, 96)


EXACT = [
    lambda x, y: (2 - x) / (3 * y) + (-x) - (+y) + abs(x - 0.5) + 1 / x,
    lambda x, y: (x // 0.25 + 2 % y, (x < y) & (x >= 0.3) | ~(x != y) ^ (np.float32(0.5) > x)),
    lambda x, y: np.where(x > y, np.minimum(x, 0.7), np.clip(x, 0.2, y)),
    lambda x, y: np.rint(x * 9) + np.floor(y * 9) + np.square(x) + np.round(y) + x.clip(max=0.5),
    lambda x, y: np.logical_and(x > 0.5, np.logical_not(np.isnan(y))),
    lambda x, y: (1 << (x * 9).astype("i4") >> 1) + (y * 99).astype(np.int32) ** 2,
    lambda x, y: tc.where(x > y, tc.add(x, y, alpha=3), tc.mul(x, -math.inf)),
    lambda x, y: tc.fuse("t1 = a * b; t1, t1 - a")(y, b=x)[1],
]


@pytest.mark.parametrize("function", EXACT)
def test_a_trace_does_what_its_function_does(function):
    fused = tc.fuse(function)
    results, wanted = fused(X, Y), function(X, Y)
    pairs = zip(results, wanted, strict=True) if type(wanted) is tuple else [(results, wanted)]
    for result, value in pairs:
        assert_same(result, value)
    assert str(tc.fuse(str(fused))) == str(fused)


@pytest.mark.parametrize(
    "name", ["exp", "expm1", "log", "log1p", "log2", "log10", "sin", "cos", "tan", "tanh", "arcsin"]
)
def test_maths_functions_directly_and_traced(name):
    ours, theirs = getattr(tc, name.replace("arc", "a")), getattr(np, name)
    for function in (ours, tc.fuse(lambda x: ours(x)), tc.fuse(lambda x: theirs(x))):
        np.testing.assert_allclose(function(X), theirs(X.astype("f8")), rtol=5e-7)


def test_constants_of_a_trace_are_plain_numbers():
    fused = tc.fuse(lambda x: tc.f16(x * np.sqrt(4.0) * tc.sqrt(2) + (-2) ** x))
    assert str(fused) == "x: f16(x * 2.0 * sqrt(2) + (-2) ** x)"


def test_a_long_trace_needs_no_deep_stack():
    fused = tc.fuse(lambda t1: functools.reduce(lambda total, _: total + 1, range(3000), t1))
    assert_same(fused(np.arange(3)), np.arange(3) + 3000)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda x: x if x > 0 else 0, TypeError, "where"),
        (lambda x: max(x, 0), TypeError, "tc.maximum"),
        (lambda x: 0 < x < 1, TypeError, "chained"),
        (lambda x: math.exp(x), TypeError, r"tc.exp\(x\)"),
        (lambda x: x + Y, TypeError, "pass it as an argument"),
        (lambda x: Y + x, TypeError, "pass it as an argument"),
        (lambda x: x == "tanh", TypeError, "not str"),
        (lambda x: x[0], TypeError, "each element alone"),
        (lambda x: np.sum(x), TypeError, "sum is not one of"),
        (lambda x: np.add.reduce(x), TypeError, "add.reduce is not one of"),
        (lambda x: np.exp(x, dtype="f8"), TypeError, "no other argument"),
        (lambda x: x.shape, AttributeError, "has no shape"),
        (lambda x: tc.addr(x, x, x), TypeError, "not element-wise"),
        (lambda x: tc.exp(x, out=X), TypeError, "out cannot be used"),
        (lambda x: None, TypeError, "must return"),
        (lambda *x: x, TypeError, "must name each input"),
        (lambda x, bias=None: x, TypeError, "bias cannot default to None"),
        (lambda x, out: x, ValueError, "out"),
        (lambda x: tc.fuse(lambda y: x + y), ValueError, "another traced function"),
    ],
)
def test_what_cannot_be_traced_is_refused(function, error, message):
    with pytest.raises(error, match=message):
        tc.fuse(function)


def test_signatures_and_help():
    options = "out=None, backend='cpu', order="
    fused = tc.fuse(adam)
    assert str(inspect.signature(tc.addr)).endswith(f"vec2, *, beta=1, alpha=1, {options}'C')")
    assert str(inspect.signature(tc.fuse("b - a"))) == f"(b, a, *, {options}'K')"
    page = pydoc.plain(pydoc.render_doc(fused))
    assert f"adam(p, g, m, v, lr=0.001, *, eps=1e-08, {options}'K')" in page
    assert "One step of Adam." in page
    assert "x1 * x2" in pydoc.render_doc(tc.mul)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda f: pickle.loads(pickle.dumps(f))])
def test_functions_pickle(duplicate):
    assert duplicate(tc.add) is tc.add and duplicate(tc.exp) is tc.exp
    fused = tc.fuse(lambda x, /, *, k=3: x * k)
    twin = duplicate(fused)
    assert (str(twin), inspect.signature(twin)) == (str(fused), inspect.signature(fused))
    assert_same(twin(X), X * 3)


def test_the_stubs_name_only_what_exists():
    stubs = Path(tc.__file__).with_name("_signatures.pyi").read_text()
    names = re.findall(r"^(?:def )?([a-z]\w*)[:(]", stubs, re.MULTILINE)
    assert names and all(isinstance(getattr(tc, name), tc.Function) for name in names)


def test_a_formula_gives_the_same_bits_on_the_simulated_npu():
    step = tc.fuse("x, y, k: t = x * k - y; where(t > 0, t, y), t <= y")
    arguments = (X.astype("f2").T[::-1], Y[:, None], 1.5)
    for got, want in zip(step(*arguments, backend="sim"), step(*arguments), strict=True):
        assert_same(got, want)
