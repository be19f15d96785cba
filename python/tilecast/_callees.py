"""Finds what the extension runs, by an operator's name or a formula's text."""

import functools

from . import _core

OPERATORS = _core.operators()


@functools.lru_cache(maxsize=1024)
def parsed(text: str) -> _core.Callee:
    """Equal texts share one formula, and so its machine code."""
    return _core.parse(text.encode(errors="backslashreplace").decode())  # For lone surrogates.


def callee_of(key: str) -> _core.Callee:
    """`key` is an operator's name, or a formula's standard text, which is never a bare name."""
    return OPERATORS.get(key) or parsed(key)
