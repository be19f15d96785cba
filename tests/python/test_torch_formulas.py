"""Fused functions with autograd, torch.compile and torch.export."""

import itertools
import subprocess
import sys

import pytest

import tilecast as tc

torch = pytest.importorskip("torch")
F = torch.nn.functional
assert_close = torch.testing.assert_close


def block(x, y, k=0.5):
    t = x * y + k
    return t * torch.sigmoid(t), torch.where(x > y, torch.exp(x), y * y), t > 0.7


BLOCK = tc.fuse(block)


@pytest.fixture(autouse=True)
def fresh_state():
    torch.manual_seed(0)
    torch.compiler.reset()


def leaves(*shapes, dtype=torch.float64):
    return [(torch.rand(shape, dtype=dtype) * 0.8 + 0.1).requires_grad_() for shape in shapes]


def with_gradients(function, inputs, *numbers):
    results = function(*inputs, *numbers)
    results = results if isinstance(results, tuple) else (results,)
    loss = sum(y.sin().sum() for y in results if y.requires_grad)
    return results, torch.autograd.grad(loss, inputs)


@pytest.mark.parametrize(
    "function",
    [
        block,
        lambda x, y: torch.tanh(x) * torch.erf(y) / torch.rsqrt(x + y) - torch.atan2(x, y),
        lambda x, y: x**y + torch.log1p(x).cos() + torch.clamp(x, min=0.3) * y.clamp(0.2, 0.7),
        lambda x, y: F.gelu(x) * F.silu(y) + F.relu(x - y) + F.gelu(y, approximate="tanh"),
        lambda x, y: (torch.maximum(x, y).to(torch.float64), x.where(x < y, y), x + y, x),
    ],
)
def test_results_and_gradients_to_second_order(function):
    fused, inputs = tc.fuse(function), leaves((2, 3), (3,))
    assert_close(with_gradients(fused, inputs), with_gradients(function, inputs))
    assert torch.autograd.gradgradcheck(lambda *x: fused(*x)[:2], inputs, fast_mode=True)


@pytest.mark.parametrize(
    "shapes",
    [
        [(3, 1, 5), (4, 1)],
        [(), (2, 3)],
        [(1, 7), (7,)],
        [(0, 3), (3,)],
        [(0, 3), (0, 1)],
        [(1, 0), (4, 0)],
        [(), ()],
        [(3, 2, 9), (3, 1, 1)],
    ],
)
def test_gradients_are_summed_in_blocks(shapes, monkeypatch):
    monkeypatch.setattr(tc._torch_sums, "_BLOCK_ELEMENTS", 14)
    inputs = leaves(*shapes)
    assert_close(with_gradients(BLOCK, inputs), with_gradients(block, inputs))


@pytest.mark.filterwarnings("ignore:.*Profiler clears events")
def test_no_tensor_is_widened_for_a_gradient():
    x, y = leaves((2048, 1024), (1024,), dtype=torch.bfloat16)
    result = tc.fuse("x * y")(x, y)
    grad = torch.ones_like(result)
    with torch.profiler.profile(profile_memory=True) as profile:
        _, of_y = torch.autograd.grad(result, (x, y), grad)
    assert max(event.self_cpu_memory_usage for event in profile.events()) < 2 * x.nbytes
    assert_close(of_y, x.detach().double().sum(0).bfloat16())


def test_a_gradient_keeps_the_layout():
    x, y = leaves((4, 3), (4,))
    result = tc.fuse("x * y")(view := x.t(), y.detach())
    assert torch.autograd.grad(result, view, result)[0].stride() == result.stride() == (1, 3)


def test_more_gradients_than_a_formula_has_outputs():
    inputs = leaves(*[(2,)] * 20)
    fused = tc.fuse(" + ".join(f"{k} * x{k}" for k in range(20)))
    grads = torch.autograd.grad(fused(*inputs).sum(), inputs)
    assert [grad.tolist() for grad in grads] == [[k, k] for k in range(20)]


def test_vmap():
    x, y = torch.rand(3, 4), torch.rand(3)
    assert_close(torch.vmap(BLOCK, (1, None))(x, y), block(x.t(), y))
    assert_close(torch.vmap(lambda row: tc.add(row, 1))(x), x + 1)


def test_opcheck():
    x, y = leaves((4, 3), (4,), dtype=torch.float32)
    calls = [
        ("call", (str(BLOCK), [x.detach().t().requires_grad_(), y], [], [0.5], "ttf", "cpu", "K")),
        ("gradients", ("a, b, k: a * b * k, a * a", [x, y[:3].detach()], [2], [], "tti", [0, 1])),
    ]
    for name, arguments in calls:
        outcomes = torch.library.opcheck(getattr(torch.ops.tilecast, name).default, arguments)
        assert set(outcomes.values()) == {"SUCCESS"}


def test_fake_results_have_the_real_strides():
    fused = tc.fuse("a + b")
    for axes, other in itertools.product(
        itertools.permutations(range(3)), [(2, 1, 1, 1), (1,), (7, 2, 1, 1, 1), (99, 1, 1, 1)]
    ):
        for x in (torch.ones(2, 3, 4), torch.ones(2, 1, 4).expand(2, 3, 4), torch.ones(2, 1, 4)):
            inputs = torch.ones(other), x.permute(axes)
            with torch._subclasses.FakeTensorMode() as mode:
                fake = fused(*map(mode.from_tensor, inputs))
            assert fake.stride() == fused(*inputs).stride()


def calls_in(graph):
    targets = [str(node.target) for node in graph.nodes if node.op == "call_function"]
    return [target.removesuffix(".default") for target in targets if "getitem" not in target]


@pytest.mark.parametrize(
    ("function", "node"),
    [
        (BLOCK, "call"),
        (lambda x, y: BLOCK(x, k=2, y=y, order="C"), "call"),
        (lambda x, y: tc.where(True, x, -1.5), "call"),
        (lambda x, y: tc.add(x, y, alpha=2), "add"),
        (tc.mul, "mul"),
    ],
)
def test_a_call_is_one_node(function, node):
    graphs, inputs = [], (torch.rand(2, 3), torch.rand(3))

    def backend(module, _):
        graphs.append(module.graph)
        return module

    compiled = torch.compile(function, backend=backend, fullgraph=True)
    assert_close(compiled(*inputs), function(*inputs))
    assert [calls_in(graph) for graph in graphs] == [[f"tilecast.{node}"]]


def test_new_sizes_and_numbers_compile_nothing():
    def chain(fused, add):
        return lambda x, y, k, n: add(fused(x.t(), y, k)[0], n, alpha=k)

    compiled = torch.compile(
        chain(BLOCK, tc.add), backend="aot_eager", fullgraph=True, dynamic=True
    )
    with torch._dynamo.config.patch(error_on_recompile=True):
        for m, n, *numbers in [(3, 4, 0.1, 5), (7, 5, 0.7, 9), (2, 9, -3.0, 11)]:
            inputs = leaves((m, n), (m,))
            assert_close(
                with_gradients(compiled, inputs, *numbers),
                with_gradients(chain(block, torch.add), inputs, *numbers),
            )


def test_out_in_a_compiled_function():
    swap = tc.fuse("a, b: b, a + b")
    compiled = torch.compile(
        lambda a, b: swap(a, b, out=(a, b)), backend="aot_eager", fullgraph=True
    )
    a, b = torch.ones(3), torch.full((3,), 2.0)
    compiled(a, b)
    assert (a.tolist(), b.tolist()) == ([2] * 3, [3] * 3)


def test_inductor():
    inputs = leaves((4, 3), (4,), dtype=torch.float32)
    compiled = torch.compile(lambda x, y: BLOCK(x.t(), y, 2)[0], fullgraph=True)
    with torch.no_grad():
        assert_close(compiled(*inputs), block(inputs[0].t(), inputs[1], 2)[0])


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.block = BLOCK

    def forward(self, x):
        return tc.add(self.block(tc.mul(x, x), x.shape[0])[0], 1.5)


def exported(strict):
    sizes = ({0: torch.export.Dim("batch")},)
    return torch.export.export(Model(), (torch.ones(4, 3),), dynamic_shapes=sizes, strict=strict)


@pytest.mark.parametrize("strict", [False, True])
def test_export_with_dynamic_sizes(strict):
    program, x = exported(strict), torch.rand(7, 3)
    ours = [call for call in calls_in(program.graph) if "sym_size" not in call]
    assert ours == ["tilecast.mul", "tilecast.call", "tilecast.call"]
    assert_close(program.module()(x), block(x * x, torch.tensor(7))[0] + 1.5)


def test_an_exported_program_loads_in_a_new_process(tmp_path):
    torch.export.save(exported(False), tmp_path / "model.pt2")
    code = (
        "import sys, tilecast; assert 'torch' not in sys.modules; import torch;"
        "print(torch.export.load('model.pt2').module()(torch.ones(2, 3))[0, 0].item())"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path)
    assert float(output) == pytest.approx(F.silu(torch.tensor(2.5)).item() + 1.5)
