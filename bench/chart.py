"""Draws each large case's share of the memory limit: chart.py results.json chart.svg"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from report import OURS

# Shapes as well as colours, for readers who cannot tell the colours apart.
PEER_STYLES = {
    "torch": ("PyTorch", "o", "#d55e00"),
    "torch.compile": ("torch.compile", "D", "#7b3294"),
    "numpy": ("NumPy", "s", "#007a5a"),
    "numexpr": ("numexpr", "^", "#333333"),
}


def shares(cases: list[dict[str, Any]], library: str) -> dict[int, float]:
    """By row. The row after the last case is the geometric mean of those that the library ran."""
    rows = {
        row: case["limit_seconds"] / case["out"][library]
        for row, case in enumerate(cases)
        if library in case["out"]
    }
    return rows | {len(cases): geometric_mean(rows.values())} if rows else {}


def draw(cases: list[dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(8, 1.4 + 0.24 * len(cases)), layout="constrained")
    axes = figure.subplots()
    ours = shares(cases, OURS)
    handles = [axes.barh(list(ours), list(ours.values()), 0.72, color="#9ccbee", label=OURS)]
    for library, (label, marker, colour) in PEER_STYLES.items():
        if rows := shares(cases, library):
            style = {"marker": marker, "color": colour, "markersize": 4.5, "linestyle": ""}
            handles += axes.plot(list(rows.values()), list(rows), label=label, **style)
    axes.axvline(1, color="#555555", linewidth=0.8, linestyle="--")
    axes.set_yticks(list(ours), [case["name"] for case in cases] + ["geometric mean"])
    axes.get_yticklabels()[-1].set_fontweight("bold")
    axes.set_ylim(len(cases) + 0.7, -0.7)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Share of the memory limit, with out= (more is faster)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles), frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the output of compare.py --json")
    parser.add_argument("chart", type=Path, help="an .svg or .png file to write")
    options = parser.parse_args()
    cases = json.loads(options.results.read_text())["large"]
    if not cases:
        parser.error(f"{options.results} holds no large case")
    # Text stays text and ids are fixed, so the file is small and the same on every run.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    draw(cases).savefig(options.chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
