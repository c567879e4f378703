"""python -m bench.chart: draws build/bench.svg from build/bench.json."""

import json
from collections.abc import Iterator

from bench.__main__ import RESULT, ROWS
from tests.harness.checkout import ROOT

CHART = ROOT / "build/bench.svg"
SHOWN = """
    short_tasks mapreduce_job next_start warm_start cold_start plain_burst agent_burst spark_job growth recovery
    task_rate heartbeats node_heartbeats churn applications
"""
LEFT, UNIT, LINE, TOP = 130, 150, 26, 40
MET, MISSED, INK = "#3b5bcc", "#b35c00", "#1b2030"


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def _row(name: str, ratio: float, y: int) -> Iterator[str]:
    row = ROWS[name]
    target, sign = (row.most, "≤") if row.most else (row.least or 0, "≥")
    is_met = row.is_met(ratio)
    yield _text(LEFT - 8, y + 13, name, "end")
    yield f'<rect x="{LEFT}" y="{y}" width="{ratio * UNIT:.0f}" height="17" rx="2" fill="{MET if is_met else MISSED}"/>'
    yield f'<rect x="{LEFT + target * UNIT - 1:.0f}" y="{y - 3}" width="2" height="23" fill="{INK}"/>'
    words = f"{ratio:.2f}, {'meets' if is_met else 'misses'} {sign} {target:g}"
    yield _text(LEFT + max(ratio, target) * UNIT + 8, y + 13, words)


def main() -> None:
    results, names = json.loads(RESULT.read_text()), SHOWN.split()
    size = f'width="780" height="{TOP + LINE * len(names) + 6}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="{INK}">',
        f'<rect {size} fill="white"/>',
        _text(LEFT, 22, "Ours / baseline. The mark is the target. The last five are rates, so more is better."),
        *(part for index, name in enumerate(names) for part in _row(name, results[name]["ratio"], TOP + LINE * index)),
        "</svg>",
    ]
    CHART.write_text("\n".join(parts) + "\n")


if __name__ == "__main__":
    main()
