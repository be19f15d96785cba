from typing import Any

from torch.utils.cpp_extension import CppExtension

from torch_npu._build import TOOLKIT
from torch_npu._library import FOLDER

PYTORCH_NPU_INSTALL_PATH = str(FOLDER)


def NpuExtension(name: str, sources: list[str], *arguments: Any, **options: Any) -> Any:
    """A setuptools extension that has the headers and libraries of PyTorch, torch_npu and ACL."""
    additions: dict[str, list[Any]] = {
        "include_dirs": [FOLDER / "include", TOOLKIT / "include"],
        "library_dirs": [FOLDER / "lib", TOOLKIT / "lib64"],
        "libraries": ["torch_npu", "tilecast_sim"],
    }
    for key, values in additions.items():
        options[key] = [*options.get(key, []), *map(str, values)]
    return CppExtension(name, sources, *arguments, **options)
