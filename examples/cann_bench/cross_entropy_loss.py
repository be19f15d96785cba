"""Cross entropy of rows of scores against class numbers."""

import torch

inputs = {"scores": "n c", "target": "n"}
dtypes = [(t, index, t) for t in ("f32", "f16", "bf16") for index in ("i32", "i64")]
attributes = {"reduction": ["mean", "sum", "none"], "ignore_index": [-100, 1]}
ranges = {"target": (0, "c")}
axis_ranges = {"n": (1, 2097152), "c": (2, 16384)}


def torch_reference(
    scores: torch.Tensor, target: torch.Tensor, reduction: str, ignore_index: int
) -> torch.Tensor:
    counts = target != ignore_index
    picked = scores.log_softmax(1).gather(1, target[:, None])[:, 0]
    losses = torch.where(counts, -picked, 0)
    if reduction == "none":
        return losses
    return losses.sum() / (counts.sum() if reduction == "mean" else 1)
