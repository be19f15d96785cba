"""The public functions on torch tensors."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from arrays import BF16, DTYPES, calls, expected, values
from hypothesis import given
from hypothesis import strategies as st

import tilecast as tc

torch = pytest.importorskip("torch", reason="PyTorch is not installed")


class Subclass(torch.Tensor):
    """Takes the route that every tensor takes with an older PyTorch."""


def tensor(array):
    if array.dtype == BF16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def assert_same(actual, wanted):
    assert type(actual) is torch.Tensor
    torch.testing.assert_close(actual, wanted, rtol=0, atol=0)


@given(calls(layouts=["dense", "transposed", "stepped"]), st.sampled_from([torch.Tensor, Subclass]))
def test_results(call, kind):
    name, inputs, factors = call
    tensors = [tensor(x).as_subclass(kind) for x in inputs]
    wanted = tensor(expected(*call))
    assert_same(getattr(tc, name)(*tensors, **factors), wanted)
    out = torch.ones_like(wanted).as_subclass(kind)
    assert getattr(tc, name)(*tensors, **factors, out=out) is out
    assert torch.equal(out, wanted)


def test_every_pair_of_types_promotes_as_in_pytorch():
    rng = np.random.default_rng(0)
    cond = tensor(values(rng, (5, 7), np.dtype(bool)))
    for first, second in itertools.product(DTYPES, repeat=2):
        x1, x2 = tensor(values(rng, (5, 1), first)), tensor(values(rng, (7,), second))
        assert_same(tc.add(x1, x2), torch.add(x1, x2))
        assert_same(tc.where(cond, x1, x2), torch.where(cond, x1, x2))


def test_ordinary_tensors_need_no_python_code(monkeypatch):
    monkeypatch.setitem(sys.modules, "tilecast._operands", None)
    x = torch.ones(2)
    assert tc.add(tc.fuse("x + x")(x), x, out=x).tolist() == [3, 3]


def test_mixed_kinds():
    x, array = torch.arange(3.0), np.arange(3, dtype=np.float32)
    assert_same(tc.add(array[::-1], x), torch.full((3,), 2.0))
    assert_same(tc.add(x, np.float64(2)), x + 2)
    assert tc.add(x, x, out=array) is array and array.tolist() == [0, 2, 4]
    assert tc.add(array, 1, out=x) is x and x.tolist() == [1, 3, 5]


def test_lazy_values_are_resolved():
    negated = torch.tensor([1 + 2j, 3 + 4j]).conj().imag
    assert negated.is_neg()
    assert tc.add(negated, 1).tolist() == [-1, -3]
    assert tc.add(torch._neg_view(torch.ones(2)), 3).tolist() == [2, 2]
    assert tc.add(torch._efficientzerotensor(2), 1).tolist() == [1, 1]
    with pytest.raises(ValueError, match="negated"):
        tc.add(1.0, torch.ones(2), out=negated)


@pytest.mark.parametrize("parameter", ["x2", "out"])
@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: torch.ones(2, device="meta"), ValueError, "device meta"),
        (lambda: torch.ones(2).to_sparse(), TypeError, "dense"),
        (lambda: torch.ones(2, dtype=torch.complex64), TypeError, "complex64"),
        (lambda: torch.ones([1] * 65), ValueError, "64 axes"),
    ],
)
def test_unusable_tensors_are_refused(parameter, make, error, message):
    with pytest.raises(error, match=f"add: {parameter} .*{message}"):
        tc.add(**{"x1": torch.ones(2), "x2": 1, parameter: make()})


def test_gradients_flow_through_any_mix_of_operands():
    x = torch.nn.Parameter(torch.ones(3))
    y = tc.fused_mul_add_add(x, np.arange(3, dtype=np.float32)[::-1], 0.5, x)
    tc.where(True, y, 0).sum().backward()
    assert y.tolist() == [3.5, 2.5, 1.5] and x.grad.tolist() == [3, 2, 1]


def test_out_never_loses_a_gradient():
    x, plain = torch.ones(3, requires_grad=True), torch.ones(3)
    for source, out in ((x, plain), (plain, x), (x, plain.numpy())):
        with pytest.raises(ValueError, match="gradients"):
            tc.add(source, 1, out=out)
    with torch.no_grad():
        assert tc.add(x, 1, out=x).tolist() == [2, 2, 2]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_tangent_is_never_lost():
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level(), pytest.raises(NotImplementedError):
        tc.add(forward_ad.make_dual(torch.ones(2), torch.ones(2)), 1)


@pytest.mark.parametrize("kind", [torch.Tensor, Subclass])
def test_autograd_notices_that_out_changed(kind):
    saved = torch.ones(3)
    y = (torch.ones(3, requires_grad=True) * saved).sum()
    tc.add(saved, 1, out=saved.as_subclass(kind))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


def test_inference_mode():
    with torch.inference_mode():
        x = torch.ones(2)
        assert tc.add(x, x, out=x).tolist() == [2, 2]
    with pytest.raises(ValueError, match="out is an inference tensor"):
        tc.add(x, 1, out=x)
    assert tc.add(x, 1).tolist() == [3, 3]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::torch.jit.TracerWarning")
def test_tracers_see_the_call():
    from torch.fx.experimental.proxy_tensor import make_fx

    def double(x):
        return tc.mul(tc.add(x, x), 1.0)

    for traced in (make_fx(double)(torch.ones(2)), torch.jit.trace(double, torch.ones(2))):
        assert traced(torch.arange(2.0)).tolist() == [0, 2]


def test_a_large_result_returns_to_the_cache_with_its_last_view():
    tc.empty_cache()
    view = tc.add(torch.ones(1 << 20), 1)[1:]
    assert tc.empty_cache() == 0 and view[-1] == 2
    del view
    assert tc.empty_cache() >= 4 << 20


def test_importing_us_first_loads_no_second_openmp():
    def libraries(imports):
        code = f"import {imports}; print(open('/proc/self/maps').read())"
        words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        return {word for word in words if "omp" in word.rpartition("/")[2]}

    assert len(libraries("tilecast, torch")) == len(libraries("torch, tilecast"))
