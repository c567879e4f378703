"""Builds the conditions of a status."""

from collections.abc import Mapping

from kubeyarn.api.model import Json
from kubeyarn.api.values import Condition, to_time


def conditions(
    old_status: Json, values: Mapping[str, bool], reason: str, now: float, message: str | None = None
) -> list[Condition]:
    """Gives a condition for each type in `values`. One that has not changed keeps its transition time."""
    since = {(each["type"], each["status"]): each["lastTransitionTime"] for each in old_status.get("conditions", ())}
    return [
        Condition(
            type=kind,
            status="True" if holds else "False",
            reason=reason.title() if reason.isupper() else reason,
            message=message,
            last_transition_time=since.get((kind, str(holds))) or to_time(now) or "",
        )
        for kind, holds in values.items()
    ]
