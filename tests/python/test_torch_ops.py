"""torch.ops.tilecast: registration, gradients and compilation."""

import math

import pytest

import tilecast as tc

torch = pytest.importorskip("torch")
pytest.importorskip("tilecast.torch")
ops = torch.ops.tilecast

REFERENCES = {
    "add": torch.add,
    "mul": torch.mul,
    "where": lambda cond, x1, x2: torch.where(cond.bool(), x1, x2),
    "fused_mul_add_add": lambda x1, x2, x3, x4: x1 * x2 + x3 + x4,
    "addr": torch.addr,
}
CALLS = [
    ("add", [(3, 1), (2, 1, 4)], {"alpha": -1.5}),
    ("where", [(3, 1), (4,), (2, 3, 4)], {}),
    ("fused_mul_add_add", [(4,), (3, 1), (), (2, 1, 4)], {}),
    ("addr", [(4,), (3,), (4,)], {"beta": 0.5, "alpha": 2}),
]
EDGE_CALLS = [
    ("add", [(), ()], {}),
    ("mul", [(2, 1), (3,)], {}),
    ("add", [(0, 3), (3,)], {"alpha": 0}),
    ("addr", [(3, 1), (3,), (3,)], {}),
    ("addr", [(3, 4), (3,), (4,)], {"beta": 0}),
    ("addr", [(), (3,), (4,)], {"alpha": 0}),
    ("addr", [(1,), (0,), (4,)], {}),
]


def each(calls):
    return pytest.mark.parametrize("name, shapes, factors", calls, ids=[call[0] for call in calls])


@pytest.fixture(autouse=True)
def fresh_state():
    torch.manual_seed(0)
    torch.compiler.reset()


def make_inputs(name, shapes, dtype=torch.float64):
    inputs = [torch.randn(shape, dtype=dtype, requires_grad=True) for shape in shapes]
    if name == "where":
        inputs[0] = torch.arange(inputs[0].numel()).reshape(shapes[0]) % 2 == 0
    return inputs


def result_and_gradients(function, inputs, **factors):
    result = function(*inputs, **factors)
    weights = torch.linspace(-1, 2, result.numel(), dtype=result.dtype).reshape(result.shape)
    return result, torch.autograd.grad(result, [x for x in inputs if x.requires_grad], weights)


def assert_agree(function, reference, inputs, **factors):
    torch.testing.assert_close(
        result_and_gradients(function, inputs, **factors),
        result_and_gradients(reference, inputs, **factors),
    )


@each(CALLS + EDGE_CALLS)
def test_results_and_gradients_are_pytorchs(name, shapes, factors):
    assert_agree(getattr(ops, name), REFERENCES[name], make_inputs(name, shapes), **factors)


@each(CALLS + EDGE_CALLS)
def test_gradcheck_to_second_order(name, shapes, factors):
    def function(*inputs):
        return getattr(ops, name)(*inputs, **factors)

    inputs = make_inputs(name, shapes)
    assert torch.autograd.gradcheck(function, inputs)
    assert torch.autograd.gradgradcheck(function, inputs)


@each(CALLS)
def test_opcheck(name, shapes, factors):
    inputs = make_inputs(name, shapes, torch.float32)
    outcomes = torch.library.opcheck(getattr(ops, name).default, inputs, factors)
    assert set(outcomes.values()) == {"SUCCESS"}


def test_fake_results_have_the_real_type_and_strides():
    dtypes = [torch.bool, torch.uint8, torch.int8, torch.int64]
    dtypes += [torch.float16, torch.bfloat16, torch.float64]
    for first in dtypes:
        for second in dtypes:
            inputs = torch.ones(3, 4, dtype=first).t(), torch.ones((), dtype=second)
            real, fake = ops.add(*inputs), ops.add(*(x.to("meta") for x in inputs))
            assert (fake.dtype, fake.shape, fake.stride()) == (real.dtype, (4, 3), real.stride())


def test_each_gradient_has_its_inputs_type():
    x1 = torch.tensor([1.0, 2.0], dtype=torch.float16, requires_grad=True)
    x2 = torch.tensor([[3], [4]])
    x3 = torch.tensor(1.0, dtype=torch.bfloat16, requires_grad=True)
    x4 = torch.zeros(2, 1, dtype=torch.float64, requires_grad=True)
    ops.fused_mul_add_add(x1, x2, x3, x4).sum().backward()
    torch.testing.assert_close(x1.grad, torch.full_like(x1, 7))
    torch.testing.assert_close(x3.grad, torch.full_like(x3, 4))
    torch.testing.assert_close(x4.grad, torch.full_like(x4, 2))


def test_half_gradients_are_summed_before_they_are_rounded():
    x1 = torch.tensor([60000, -60000, 1], dtype=torch.float16)
    x2 = torch.ones(1, dtype=torch.float16, requires_grad=True)
    ops.fused_mul_add_add(x1, x2, x1, x1).backward(torch.full_like(x1, 2))
    assert x2.grad.item() == 2


def test_where_takes_bytes_and_keeps_nan_from_the_other_branch():
    x1, x2 = make_inputs("add", [(2,), (2,)])
    cond = torch.tensor([7, 0], dtype=torch.uint8)
    ops.where(cond, x1, x2).backward(torch.tensor([math.inf, 3], dtype=torch.float64))
    assert (x1.grad.tolist(), x2.grad.tolist()) == ([math.inf, 0], [0, 3])


@pytest.mark.parametrize("zero", [0, -0.0, 1e-60])
def test_terms_that_addr_leaves_out_have_zero_gradients(zero):
    inputs = [torch.full((2,), math.nan, requires_grad=True) for _ in range(3)]
    result = ops.addr(*inputs, beta=zero, alpha=zero)
    result.backward(torch.full((2, 2), math.inf))
    assert not result.any()
    assert [x.grad.tolist() for x in inputs] == [[0, 0]] * 3


def test_only_inputs_that_a_gradient_reads_are_saved():
    x1, x2, x3 = torch.ones(2, requires_grad=True), torch.full((2,), 3.0), torch.ones(2)
    result = ops.fused_mul_add_add(x1, x2, x3, x3).sum()
    x3.zero_()
    assert torch.autograd.grad(result, x1, retain_graph=True)[0].tolist() == [3, 3]
    x2.zero_()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        result.backward()


def test_forward_mode_is_refused():
    x = torch.ones(2)
    with torch.autograd.forward_ad.dual_level(), pytest.raises(NotImplementedError):
        ops.add(torch.autograd.forward_ad.make_dual(x, x), x)
    with pytest.raises(NotImplementedError):
        torch.func.jvp(lambda y: ops.add(y, x), (x,), (x,))


def test_errors_are_the_cores():
    with pytest.raises(ValueError, match="add.*broadcast"):
        ops.add(torch.ones(2), torch.ones(3))
    with pytest.raises(TypeError, match="alpha"):
        ops.add(torch.arange(2), torch.arange(2), alpha=0.5)
    with pytest.raises(ValueError, match="abacus"):
        ops.add(torch.ones(2), torch.ones(2), backend="abacus")


@each(CALLS)
def test_plain_functions_keep_gradients(name, shapes, factors):
    assert_agree(getattr(tc, name), REFERENCES[name], make_inputs(name, shapes), **factors)


def chain(library):
    def function(matrix, column, row):
        y = library.addr(matrix, column, row, beta=0.5, alpha=2)
        y = library.fused_mul_add_add(y.t(), column, row[:, None], column).t()
        return library.add(library.where(matrix > 0, y, row), matrix, alpha=3).sin()

    return function


def test_one_graph_serves_every_size():
    compiled = torch.compile(chain(ops), backend="aot_eager", fullgraph=True, dynamic=True)
    with torch._dynamo.config.patch(error_on_recompile=True):
        for m, n in [(3, 4), (7, 5)]:
            assert_agree(compiled, chain(ops), make_inputs("addr", [(m, n), (m,), (n,)]))


def test_plain_functions_join_the_graph():
    inputs = make_inputs("addr", [(3, 4), (3,), (4,)])
    compiled = torch.compile(chain(tc), backend="aot_eager", fullgraph=True)
    assert_agree(compiled, chain(ops), inputs)


def test_compiled_factors_may_change():
    def function(*inputs, alpha):
        return ops.addr(*inputs, alpha=alpha)

    compiled = torch.compile(function, backend="aot_eager", fullgraph=True)
    inputs = make_inputs("addr", [(3, 4), (3,), (4,)])
    for alpha in (0.5, 1.5, 0.0):
        assert_agree(compiled, torch.addr, inputs, alpha=alpha)


def test_inductor():
    inputs = make_inputs("addr", [(3, 4), (3,), (4,)], torch.float32)
    assert_agree(torch.compile(chain(ops), fullgraph=True), chain(ops), inputs)
