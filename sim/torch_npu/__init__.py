"""tilecast's stand-in for torch_npu: PyTorch's `npu` device, on the simulator."""

from torch_npu._real import load_real

# The import statement gives whatever sys.modules holds once this file has run.
if not load_real():
    import torch

    from torch_npu import _library, npu, utils  # noqa: F401

    __version__ = torch.__version__.partition("+")[0] + "+tilecast"
    # Build scripts look for include/ and lib/ beside this file, and those depend on the PyTorch.
    __file__ = str(_library.FOLDER / "__init__.py")
    __path__.insert(0, str(_library.FOLDER))

    torch.utils.rename_privateuse1_backend("npu")
    torch._register_device_module("npu", npu)
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
    # This starts the device. Until then, PyTorch skips a synchronisation.
    npu.current_stream()

    def __getattr__(name: str) -> object:
        raise AttributeError(f"tilecast's stand-in for torch_npu has no attribute '{name}'")
