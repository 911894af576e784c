"""Draw the first table of docs/benchmarks.md: `python -m benchmarks.chart`."""

import re

from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.harness import ROOT


def main() -> None:
    table = re.search(r"(^\|.*\n)+", (ROOT / "docs" / "benchmarks.md").read_text(), re.MULTILINE)[0]
    header, _, *lines = ([cell.strip() for cell in line.split("|")] for line in table.splitlines())
    rows = [dict(zip(header, line, strict=True)) for line in reversed(lines)]
    ratios = [float(row["times faster"].replace(",", "")) for row in rows]
    figure = Figure(figsize=(9, 0.3 * len(rows) + 0.8), layout="constrained")
    axes = figure.subplots()
    labels = [f"{row['job']}, against {row['peer']}".replace("`", "") for row in rows]
    bars = axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color="#2a6fb0")
    axes.bar_label(bars, [row["times faster"] for row in rows], padding=3)
    axes.set(xscale="log", xlabel="times faster", xlim=(1, 2 * max(ratios)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "pathsieve"}):
        figure.savefig(ROOT / "docs" / "benchmarks.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
