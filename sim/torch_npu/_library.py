"""Loads libtorch_npu.so, which registers the device with PyTorch."""

import atexit
import ctypes

from torch_npu._build import LIBRARY, built_folder

FOLDER = built_folder()

# It also leads to the simulator's functions.
native = ctypes.CDLL(str(FOLDER / LIBRARY))
native.aclrtGetSocName.restype = ctypes.c_char_p
native.tilecast_npu_bytes_in_use.restype = ctypes.c_size_t
native.tilecast_npu_peak_bytes.restype = ctypes.c_size_t
native.tilecast_npu_stream.restype = ctypes.c_void_p
native.tilecast_npu_stream.argtypes = [ctypes.c_int64]

native.aclInit(None)
native.aclrtSetDevice(0)
# The real package also waits at the end. An error that was never raised then fails the process.
atexit.register(native.aclrtSynchronizeDevice)
