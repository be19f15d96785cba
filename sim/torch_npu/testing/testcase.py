import unittest
from typing import Any

import torch


def run_tests() -> None:
    unittest.main()


def _on_host(value: Any) -> torch.Tensor:
    return torch.as_tensor(value).detach().cpu()


class TestCase(unittest.TestCase):
    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if isinstance(first, torch.Tensor) or isinstance(second, torch.Tensor):
            actual, expected = _on_host(first), _on_host(second)
            torch.testing.assert_close(
                actual, expected, rtol=0, atol=1e-5, equal_nan=True, check_dtype=False, msg=msg
            )
        else:
            super().assertEqual(first, second, msg)

    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """Every element must be close, in absolute or in relative terms. Integers must be equal."""
        if isinstance(x, list | tuple) and isinstance(y, list | tuple):
            self.assertEqual(len(x), len(y))
            for first, second in zip(x, y, strict=True):
                self.assertRtolEqual(first, second, prec, prec16)
            return
        x, y = _on_host(x), _on_host(y)
        tolerance = prec16 if x.dtype in (torch.float16, torch.bfloat16) else prec
        if not (x.is_floating_point() or x.is_complex()):
            tolerance = 0
        torch.testing.assert_close(x, y, rtol=tolerance, atol=tolerance, equal_nan=True)
