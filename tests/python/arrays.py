"""Random operands, and the operators written with NumPy."""

import ml_dtypes
import numpy as np
from hypothesis import strategies as st

BF16 = np.dtype(ml_dtypes.bfloat16)
DTYPES = [BF16, *map(np.dtype, ["f4", "f2", "f8", "i1", "u1", "i2", "i4", "i8", "?"])]
LAYOUTS = ["dense", "transposed", "stepped", "reversed", "unaligned", "field", "swapped"]


def is_float(dtype):
    return dtype == BF16 or dtype.kind == "f"


def values(rng, shape, dtype):
    if is_float(dtype):
        return np.array(rng.standard_normal(shape) * 8, np.float32).astype(dtype)
    if dtype.kind == "b":
        return np.array(rng.random(shape) < 0.5)
    return np.array(rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape), dtype)


def laid_out(x, layout):
    """The same values, placed differently in memory."""
    if layout == "transposed":
        y = np.empty(x.shape, x.dtype, order="F")
    elif layout == "stepped":
        y = np.empty((*x.shape, 3), x.dtype)[..., 1]
    elif layout == "reversed":
        y = np.empty_like(x)[(*[slice(None, None, -1)] * x.ndim, ...)]
    elif layout == "unaligned":
        y = np.empty(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    elif layout == "field":
        y = np.empty(x.shape, [("value", x.dtype), ("pad", np.uint8)])["value"]
    elif layout == "swapped" and x.dtype != BF16:
        y = np.empty(x.shape, x.dtype.newbyteorder())
    else:
        y = np.empty_like(x)
    y[...] = x
    return y


@st.composite
def calls(draw, dtypes=DTYPES, layouts=LAYOUTS):
    """An operator's name, inputs of one type, and factors."""
    name = draw(st.sampled_from(["add", "mul", "where", "fused_mul_add_add", "addr"]))
    dtype = draw(st.sampled_from(dtypes))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    if name == "addr":
        m, n = draw(st.integers(0, 20)), draw(st.integers(0, 20))
        shapes = [draw(st.sampled_from([(m, n), (m, 1), (n,), ()])), (m,), (n,)]
    else:
        count = {"add": 2, "mul": 2, "where": 3, "fused_mul_add_add": 4}[name]
        base = tuple(draw(st.lists(st.integers(0, 9), max_size=4)))
        shapes = [
            tuple(draw(st.sampled_from([n, n, 1])) for n in base[draw(st.integers(0, 2)) :])
            for _ in range(count)
        ]
    inputs = [values(rng, shape, dtype) for shape in shapes]
    if name == "where":
        inputs[0] = values(rng, shapes[0], np.dtype(draw(st.sampled_from(["?", "u1"]))))
    factor = st.sampled_from([1, 0.1, -2] if is_float(dtype) else [1, 3])
    names = {"add": ["alpha"], "addr": ["beta", "alpha"]}.get(name, [])
    inputs = [laid_out(x, draw(st.sampled_from(layouts))) for x in inputs]
    return name, inputs, {each: draw(factor) for each in names}


def expected(name, inputs, factors):
    dtype = inputs[-1].dtype if inputs[-1].dtype.isnative else inputs[-1].dtype.newbyteorder()
    if name == "where":
        return np.where(inputs[0] != 0, *inputs[1:]).astype(dtype)
    wide = np.float32 if is_float(dtype) and dtype.itemsize == 2 else dtype
    x = [each.astype(wide) for each in inputs]
    alpha, beta = (np.array(factors.get(each, 1), wide) for each in ("alpha", "beta"))
    with np.errstate(over="ignore"):
        if name == "add":
            result = x[0] + alpha * x[1]
        elif name == "mul":
            result = x[0] * x[1]
        elif name == "addr":
            result = beta * x[0] + (alpha * x[1])[:, None] * x[2]
        else:
            result = x[0] * x[1] + x[2] + x[3]
        return np.asarray(result).astype(dtype)


def assert_same(actual, wanted):
    assert type(actual) is np.ndarray
    assert (actual.dtype.name, actual.shape) == (wanted.dtype.name, wanted.shape)
    assert actual.astype(wanted.dtype).tobytes() == wanted.tobytes()
