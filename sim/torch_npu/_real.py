"""Gives way to a real torch_npu, although PYTHONPATH comes before installed packages."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path

NAME = "torch_npu"


def is_real(spec: ModuleSpec) -> bool:
    """A folder without __init__.py has no origin. Another toolkit's stand-in has this file too."""
    return spec.origin is not None and not Path(spec.origin).with_name(Path(__file__).name).exists()


def find_real() -> ModuleSpec | None:
    specs = [PathFinder.find_spec(NAME, [folder]) for folder in sys.path]
    # An editable install has a finder of its own.
    finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
    specs += [finder.find_spec(NAME, None) for finder in finders]
    return next((spec for spec in specs if spec is not None and is_real(spec)), None)


def load_real() -> bool:
    """Puts the real package in the stand-in's place. False if there is none."""
    spec = find_real()
    if spec is None or spec.loader is None:
        return False
    del sys.modules[__name__]
    sys.modules[NAME] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[NAME])
    return True
