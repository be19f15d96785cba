from collections.abc import Sequence
from types import ModuleType
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)

__version__: str

def set_num_threads(n: int) -> None: ...
def get_num_threads() -> int: ...
def empty_cache() -> int: ...

# The rest is private to the package.

MOST_OUTPUTS: int

# A named operator or a formula.
class Callee:
    name: str  # What its errors start with.
    is_named: bool
    text: str  # A formula's standard text, or an operator's description.
    parameters: list[str]  # The inputs, then the factors.
    roles: list[str]  # Of the inputs: "value", "condition", "column", "row" or "expanded".
    output_count: int
    # A formula's nodes: ("input", index, []), ("constant", number, []), ("cast", type, operands)
    # or ("step", spelling, operands).
    nodes: list[tuple[str, Any, list[int]]]
    outputs: list[int]

    # An operator's steps, for factors that are "zero", "one" or "other".
    def form(self, factors: Sequence[str], /) -> Callee: ...

    # Takes the inputs and then the gradients of `outputs`, and gives those of the `wanted` inputs
    # in their computing types. `types` has each input's type, and whether it is a plain number.
    def derivative(
        self, types: Sequence[tuple[str, bool]], wanted: Sequence[int], outputs: Sequence[int], /
    ) -> Callee: ...

def parse(text: str, /) -> Callee: ...
def operators() -> dict[str, Callee]: ...

# The functions that a formula can call, casts too, with their numbers of operands.
def functions() -> dict[str, int]: ...

class Callable:
    def __init__(
        self, callee: Callee, positional_only: int, positional: int, defaults: dict[str, Any], /
    ) -> None: ...
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any: ...

# Makes calls of a subclass go straight to C, though it has a `__call__` that means the same.
def bypass_dunder_call(subclass: _Class, /) -> _Class: ...

class Borrowed: ...

# Gives the results, or None if an operand needs adapting. With `capsule`, a new result is a DLPack
# capsule.
def run(
    callee: Callee,
    operands: tuple[Any, ...],
    outs: tuple[Any, ...],
    backend: str,
    order: str,
    capsule: bool,
    /,
) -> tuple[Any, ...] | None: ...

# Each as in "f32". Operands may be placeholders.
def result_types(callee: Callee, operands: tuple[Any, ...], /) -> list[str]: ...
def placeholder(dtype: str, rank: int, /) -> Borrowed: ...

# A DLPack capsule's memory. `writable` vouches for a capsule that cannot say so itself.
def borrow(capsule: object, label: str, writable: bool) -> Borrowed: ...
def adopt_torch(torch: ModuleType, /) -> None: ...
