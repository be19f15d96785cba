"""The npu device. test_stand_in.py runs these, in a folder that has the example's library."""

import copy
import ctypes
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import torch_npu
from torch_npu.testing.testcase import TestCase as Assertions

torch.ops.load_library("libscale.so")
scale = torch.ops.example.scale
launch_scale = ctypes.CDLL("./libscale.so").launch_scale
launch_scale.argtypes = [*[ctypes.c_void_p] * 3, ctypes.c_float, ctypes.c_uint64]


def double_into(y, x, length):
    launch_scale(torch.npu.current_stream().npu_stream, x.data_ptr(), y.data_ptr(), 2, length)


def numbers(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(1))


def assert_same(on_device, expected):
    assert on_device.device == torch.device("npu:0")
    torch.testing.assert_close(on_device.cpu(), expected)


@pytest.mark.parametrize(
    "dtype", [torch.float16, torch.bfloat16, torch.float64, torch.int8, torch.bool, torch.cfloat]
)
def test_tensors_go_there_and_back(dtype):
    x = numbers(3, 5) * 9
    assert_same(x.to(dtype).npu(), x.to(dtype))
    assert_same(x.npu().to(dtype), x.to(dtype))
    assert_same(x.t().to("npu", dtype), x.t().to(dtype))


OPERATORS = {
    "broadcast": lambda x: x + x[0] * 2,
    "matmul": lambda x: x @ x.t(),
    "softmax": lambda x: x.softmax(1),
    "two results": lambda x: x.max(1).indices,
    "list": lambda x: torch.cat([x, x[:1]]),
    "mask": lambda x: x[x > 0],
    "host index": lambda x: x[torch.tensor([2, 0])],
    "views": lambda x: x.view(2, 12).t()[1::3].unfold(0, 2, 1).reshape(-1),
    "expand": lambda x: x[:, :1].expand(4, 3),
    "empty": lambda x: x[:0] + 1,
    "factory": lambda x: torch.arange(5, device=x.device) + torch.ones(5, device=x.device),
    "out": lambda x: torch.add(x, x, out=x.new_empty(0)),
    "resize": lambda x: x.resize_(100)[:24],
    "in place": lambda x: (x[1:, ::2].mul_(3), x[0].zero_(), x[:, 1].copy_(x[:, 2].clone()), x)[-1],
    "convolution": lambda x: torch.conv2d(x[None, None], x[None, None, :2, :2]),
    "layer norm": lambda x: torch.layer_norm(x, (6,)),
    "attention": lambda x: torch.nn.functional.scaled_dot_product_attention(*[x[None, None]] * 3),
    "conjugate": lambda x: torch.complex(x, x + 1).conj().clone(),
    "negated view": lambda x: torch.complex(x, x + 1).conj().imag * 2,
    "generator": lambda x: x.normal_(generator=torch.Generator(x.device).manual_seed(2)),
    "deep copy": copy.deepcopy,
}


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_agree_with_the_cpu(name):
    assert_same(OPERATORS[name](numbers(4, 6).npu()), OPERATORS[name](numbers(4, 6)))


def test_a_model_trains():
    on_host = torch.nn.Sequential(torch.nn.Linear(6, 3), torch.nn.BatchNorm1d(3), torch.nn.GELU())
    on_device = copy.deepcopy(on_host).npu()
    for model, x in ((on_host, numbers(4, 6)), (on_device, numbers(4, 6).npu())):
        model(x).square().mean().backward()
    assert_same(on_device[0].weight.grad, on_host[0].weight.grad)
    assert_same(on_device[1].running_mean, on_host[1].running_mean)


def test_tensors_print_save_and_follow_the_seed():
    assert str(torch.tensor([1, 2]).npu()) == "tensor([1, 2], device='npu:0')"
    torch.manual_seed(3)
    x = torch.rand(4, device="npu")
    file = io.BytesIO()
    torch.save(x, file)
    file.seek(0)
    torch.manual_seed(3)
    assert_same(torch.load(file), torch.rand(4))


def test_memory_is_counted():
    before = torch.npu.memory_allocated()
    x = torch.empty(1000, device="npu")
    assert torch.npu.memory_allocated() == before + x.nbytes
    del x
    assert torch.npu.memory_allocated() == before
    assert torch.npu.max_memory_allocated() >= before + 4000


def test_bad_requests_are_refused():
    with pytest.raises(RuntimeError, match="only npu:0 is simulated"):
        torch.ones(1, device="npu:1")
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 50, device="npu")
    with pytest.raises(RuntimeError, match="scale takes float32"):
        scale(torch.ones(1).half().npu(), 2)
    with pytest.raises(AttributeError, match="stand-in .* 'npu_rms_norm'"):
        torch_npu.npu_rms_norm()


def test_the_device_describes_the_chip():
    properties = torch_npu.npu.get_device_properties(0)
    assert properties.name.startswith("Ascend910B")
    assert properties.vector_core_num == 2 * properties.cube_core_num > 0


def test_kernels_and_operators_mix_on_any_thread():
    x = numbers(50, 70)
    with ThreadPoolExecutor(1) as pool:
        y = pool.submit(lambda: scale(scale(x.npu().t() + 1, 2), 4).relu()).result()
    assert_same(y, ((x.t() + 1) * 8).relu())


WAITS = {
    "device": lambda y: torch.npu.synchronize(),
    "stream": lambda y: torch.npu.current_stream().synchronize(),
    "event": lambda y: torch.npu.current_stream().record_event().synchronize(),
    "copy": lambda y: y.cpu(),
    "item": lambda y: y[0].item(),
    "operator": lambda y: y + 1,
}


@pytest.mark.parametrize("name", WAITS)
def test_a_finding_raises_once_at_the_next_synchronisation(name):
    x, y = numbers(1000).npu(), torch.zeros(8, device="npu")
    double_into(y, x, 1000)
    with pytest.raises(RuntimeError, match=r"scale\.asc:\d+: error: .*\[out-of-bounds\]"):
        WAITS[name](y)
    torch.npu.synchronize()
    assert_same(scale(x, 2), numbers(1000) * 2)


def test_streams_must_wait_for_each_other():
    x, side = numbers(64).npu(), torch.npu.Stream()
    y = scale(x, 2)
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        assert torch.npu.current_stream() == side
        assert_same(scale(y, 2), numbers(64) * 4)
    assert torch.npu.current_stream() == torch.npu.default_stream()

    y = scale(x, 2)
    with torch.npu.stream(side):
        scale(y, 2)
    with pytest.raises(RuntimeError, match=r"\[host-race\]"):
        torch.npu.synchronize()


def test_events_give_a_time():
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    start.record()
    scale(numbers(64).npu(), 2)
    end.record()
    torch.npu.synchronize()
    assert start.elapsed_time(end) > 0


@pytest.mark.parametrize(
    ("wrong", "right"),
    [([1.0, 2.01], [1.0, 2.0]), ([1, 100_001], [1, 100_000]), ([1.0], [1.0] * 2)],
)
def test_assertions_notice_a_difference(wrong, right):
    for check in (Assertions().assertRtolEqual, Assertions().assertEqual):
        check(torch.tensor(right).npu(), torch.tensor(right))
        with pytest.raises(AssertionError):
            check(torch.tensor(wrong).npu(), torch.tensor(right))
