"""Teaches gdb the simulator's types and cores. Load it with `gdb -x`."""

import struct
from collections.abc import Iterator
from typing import Any

import gdb

# The fields of a place in UB that is not from a buffer, as in tilecast_sim/base.h.
UNSET = -2
# A GlobalTensor may have been given no size.
ELEMENTS_WITHOUT_SIZE = 8


def running_core() -> int:
    """Of the selected thread. It is -1 outside a kernel."""
    return int(gdb.parse_and_eval("*(long*)&tilecast_gdb_core"))


def ub_start() -> int:
    return int(gdb.parse_and_eval("*(unsigned long*)&tilecast_gdb_ub"))


def plain_type(value: gdb.Value) -> gdb.Type:
    kind = value.type.strip_typedefs()
    is_reference = kind.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return (kind.target() if is_reference else kind).strip_typedefs().unqualified()


def element_pointer(tensor: gdb.Value) -> gdb.Value:
    address = int(tensor["place_"]["address"])
    kind = plain_type(tensor)
    if kind.tag.startswith("AscendC::LocalTensor<"):
        address += ub_start()
    return gdb.Value(address).cast(kind.template_argument(0).pointer())


class FloatPrinter:
    """For half and bfloat16_t."""

    def __init__(self, value: gdb.Value, is_half: bool) -> None:
        bits = int(value["bits_"])
        self.number: float = (
            struct.unpack("<e", struct.pack("<H", bits))
            if is_half
            else struct.unpack("<f", struct.pack("<I", bits << 16))
        )[0]

    def to_string(self) -> str:
        return f"{self.number:.6g}"


class TensorPrinter:
    def __init__(self, value: gdb.Value, is_local: bool) -> None:
        self.value = value
        self.title = plain_type(value).tag.removeprefix("AscendC::")
        self.title = self.title.replace("tilecast_sim::Float16<10> ", "half")
        self.title = self.title.replace("tilecast_sim::Float16<7> ", "bfloat16_t")
        self.count = 0
        self.remark = self.measure_local() if is_local else self.measure_global()

    def measure_local(self) -> str:
        place = self.value["place_"]
        address, size = int(place["address"]), int(self.value["bytes_"])
        # Before its constructor has run, a variable holds anything.
        is_sound = int(place["begin"]) <= address <= int(place["end"]) <= 1 << 20
        if int(place["buffer"]) == UNSET or not is_sound or running_core() < 0:
            return "without memory"
        element = plain_type(self.value).template_argument(0).sizeof
        self.count = min(size, int(place["end"]) - address) // element
        return f"of {self.count} elements at byte {address} of UB"

    def measure_global(self) -> str:
        address, size = int(self.value["place_"]["address"]), int(self.value["size_"])
        if address == 0:
            return "without memory"
        self.count = size or ELEMENTS_WITHOUT_SIZE
        return f"of {size} elements in GM" if size else "of unknown size in GM, starting with"

    def to_string(self) -> str:
        return f"{self.title} {self.remark}"

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, Any]]:
        for i in range(self.count):
            element = element_pointer(self.value)[i]
            # gdb would print a byte as a character.
            is_byte = element.type.sizeof == 1 and plain_type(element).is_scalar
            yield f"[{i}]", int(element) if is_byte else element


def find_printer(value: gdb.Value) -> FloatPrinter | TensorPrinter | None:
    name = plain_type(value).tag or ""
    if name in ("tilecast_sim::Float16<10>", "tilecast_sim::Float16<7>"):
        return FloatPrinter(value, is_half=name.endswith("<10>"))
    if name.startswith(("AscendC::LocalTensor<", "AscendC::GlobalTensor<")) and name.endswith(">"):
        return TensorPrinter(value, is_local="::LocalTensor<" in name)
    return None


class Core(gdb.Function):
    """$core() is what GetBlockIdx() gives: break kernel.asc:40 if $core() == 3"""

    def invoke(self) -> int:
        return running_core()


class Elements(gdb.Function):
    """$elements(tensor) points to a tensor's elements: print $elements(tile)[100]@4"""

    def invoke(self, tensor: gdb.Value) -> gdb.Value:
        return element_pointer(tensor)


gdb.pretty_printers.append(find_printer)
Core("core")
Elements("elements")
# Then cores reach a breakpoint in order, and `next` stays on one of them.
gdb.execute("set environment TILECAST_SIM_THREADS 1")
# A project's kernel is loaded only when it is called.
gdb.execute("set breakpoint pending on")
