"""RMSNorm without a weight, for rms_norm.asc."""

import numpy as np
from numpy.typing import NDArray

inputs = {"x": "rows 4096"}
dtypes = ["f32"]


def reference(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(x / np.sqrt((x * x).mean(axis=-1, keepdims=True) + 1e-6))
