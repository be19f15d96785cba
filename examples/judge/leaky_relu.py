"""A unary operator with an attribute: tilecast judge leaky_relu.asc --problem leaky_relu.py"""

import numpy as np
from numpy.typing import NDArray

inputs = {"x": "..."}
dtypes = ["f32", "f16"]
attributes = {"slope": [0.01, 0.25]}


def reference(x: NDArray[np.float64], slope: float) -> NDArray[np.float64]:
    return np.where(x > 0, x, slope * x)
