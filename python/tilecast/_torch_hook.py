"""Registers our operators as soon as both tilecast and PyTorch are imported, in either order.

An exported program names them, and so can be loaded only after that. Importing PyTorch ourselves
would cost seconds to those who do not use it.
"""

from __future__ import annotations

import importlib
import sys
import warnings
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def install() -> None:
    torch = sys.modules.get("torch")
    if torch is not None:
        _register(torch)
    else:
        sys.meta_path.insert(0, _Finder())


def _register(torch: ModuleType) -> None:
    # Without the operators, tensors that need no gradient can still go to the plain functions.
    if not hasattr(getattr(torch, "library", None), "register_fake"):
        return
    try:
        importlib.import_module("tilecast.torch")
    except Exception as error:  # This may run inside `import torch`, which must not fail for us.
        warnings.warn(f"tilecast cannot register its PyTorch operators: {error}", stacklevel=2)


class _Finder:
    """Finds PyTorch as the other finders do, and no other module."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "torch":
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if spec.loader is not None:
                    spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)
