"""torch.npu. There is one device, and it is always current."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import TypeAlias

import torch

from torch_npu._library import native

Device: TypeAlias = torch.device | str | int | None

# Codes of aclrtDevAttr.
_CUBE_CORES, _VECTOR_CORES, _TOTAL_MEMORY, _L2_BYTES = 102, 201, 301, 302

# These choose among the vendor's operators and layouts. The CPU's operators have no such choices.
config = SimpleNamespace(allow_internal_format=False)


def set_compile_mode(jit_compile: bool = False) -> None:
    """Has no effect, like `config`."""


def _check(device: Device) -> None:
    if device is None:
        return
    named = torch.device("npu", device) if isinstance(device, int) else torch.device(device)
    if named.type != "npu":
        raise ValueError(f"expected an npu device, but got {named}")
    if named.index not in (None, 0):
        raise RuntimeError(f"there is no device {named}; only npu:0 is simulated")


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def init() -> None:
    """The import has done this."""


_lazy_init = init  # Without it, PyTorch never counts the device as started.


def _is_in_bad_fork() -> bool:
    return False


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def set_device(device: Device) -> None:
    _check(device)


class device:  # PyTorch reads `idx`.
    def __init__(self, device: Device) -> None:
        _check(device)
        self.idx = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass


def get_device_name(device: Device = None) -> str:
    _check(device)
    return native.aclrtGetSocName().decode()


def _attribute(code: int) -> int:
    value = ctypes.c_int64()
    native.aclrtGetDeviceInfo(0, code, ctypes.byref(value))
    return value.value


def get_device_properties(device: Device = None) -> SimpleNamespace:
    return SimpleNamespace(
        name=get_device_name(device),
        total_memory=_attribute(_TOTAL_MEMORY),
        cube_core_num=_attribute(_CUBE_CORES),
        vector_core_num=_attribute(_VECTOR_CORES),
        L2_cache_size=_attribute(_L2_BYTES),
    )


def is_bf16_supported() -> bool:
    return not get_device_name().startswith("Ascend310P")


def get_amp_supported_dtype() -> list[torch.dtype]:
    """None, since no operator has a rule for autocast. PyTorch then warns and turns it off."""
    return []


def synchronize(device: Device = None) -> None:
    """Waits for every stream, and raises RuntimeError with the errors that were found."""
    _check(device)
    torch.accelerator.synchronize()


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> "Stream":
        _check(device)
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, "npu", priority=priority)

    @property
    def npu_stream(self) -> int:
        """The aclrtStream."""
        return native.tilecast_npu_stream(self.stream_id)

    def record_event(self, event: "Event | None" = None) -> "Event":
        event = event or Event()
        event.record(self)
        return event


class Event(torch.Event):
    def __new__(cls, enable_timing: bool = False, blocking: bool = False) -> "Event":
        return super().__new__(cls, "npu", enable_timing=enable_timing, blocking=blocking)


def _stream_with(stream_id: int) -> Stream:
    kind = int(torch._C._autograd.DeviceType.PrivateUse1)
    return Stream(stream_id=stream_id, device_index=0, device_type=kind)


def default_stream(device: Device = None) -> Stream:
    _check(device)
    return _stream_with(0)


def current_stream(device: Device = None) -> Stream:
    _check(device)
    return _stream_with(torch.accelerator.current_stream().stream_id)


def set_stream(stream: Stream) -> None:
    torch.accelerator.set_stream(stream)


@contextmanager
def stream(stream: Stream | None) -> Iterator[None]:
    previous = current_stream()
    set_stream(previous if stream is None else stream)
    try:
        yield
    finally:
        set_stream(previous)


def empty_cache() -> None:
    native.tilecast_npu_empty_cache()


def memory_allocated(device: Device = None) -> int:
    _check(device)
    return native.tilecast_npu_bytes_in_use()


def max_memory_allocated(device: Device = None) -> int:
    _check(device)
    return native.tilecast_npu_peak_bytes()


def reset_peak_memory_stats(device: Device = None) -> None:
    _check(device)
    native.tilecast_npu_reset_peak()


def mem_get_info(device: Device = None) -> tuple[int, int]:
    """The free bytes, and all bytes."""
    total = _attribute(_TOTAL_MEMORY)
    return total - memory_allocated(device), total


# Random operators run on the CPU, so the device shares its generator.
def manual_seed(seed: int) -> None:
    torch.default_generator.manual_seed(seed)


manual_seed_all = manual_seed


def get_rng_state(device: Device = None) -> torch.Tensor:
    _check(device)
    return torch.get_rng_state()


def set_rng_state(new_state: torch.Tensor, device: Device = None) -> None:
    _check(device)
    torch.set_rng_state(new_state)
