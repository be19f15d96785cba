"""A row reduction: tilecast judge kernel.asc --problem row_sum.py"""

import numpy as np
from numpy.typing import NDArray

inputs = {"x": "... n"}
dtypes = ["f32"]


def reference(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(x.sum(axis=-1))
