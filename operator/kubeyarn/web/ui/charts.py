"""Lays out a queue's use of one resource over time, as paths for an SVG."""

from collections.abc import Sequence
from typing import NamedTuple

from kubeyarn.history.records import QueueSample

WIDTH, HEIGHT = 1000, 100


class Chart(NamedTuple):
    """The amount at a chart's upper edge, and its three SVG paths."""

    top: int
    used: str
    guarantee: str
    maximum: str


def chart(samples: Sequence[QueueSample], resource: str, since: float, now: float) -> Chart:
    """Draws the samples as steps. A maximum far above the use is cut off, since it would flatten the rest."""
    used, guarantee, maximum = (
        [getattr(each.amounts, part).get(resource, 0) for each in samples] for part in ("used", "guarantee", "maximum")
    )
    peak = max(*used, *guarantee)
    top = max(peak, min(max(maximum), 2 * peak) or max(maximum), 1)
    # The last sample is of this moment, so a little width is left for it.
    places = [min(max(each.at - since, 0) / (now - since), 1) * 0.99 * WIDTH for each in samples]

    def steps(amounts: list[int]) -> str:
        heights = [HEIGHT * (1 - min(amount / top, 2)) for amount in amounts]
        later = "".join(f"H{x:.1f}V{y:.1f}" for x, y in zip(places[1:], heights[1:], strict=True))
        return f"M{places[0]:.1f} {heights[0]:.1f}{later}H{WIDTH}"

    area = f"{steps(used)}V{HEIGHT}H{places[0]:.1f}Z"
    return Chart(top, area, steps(guarantee) if any(guarantee) else "", steps(maximum) if any(maximum) else "")
