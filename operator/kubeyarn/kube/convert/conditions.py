"""Conditions that keep their transition time until they change."""

from collections.abc import Mapping

from kubeyarn.api.model import Json
from kubeyarn.api.values import Condition, to_time


def conditions(
    old_status: Json, holding: Mapping[str, bool], reason: str, now: float, message: str | None = None
) -> list[Condition]:
    since = {(each["type"], each["status"]): each["lastTransitionTime"] for each in old_status.get("conditions", ())}
    return [
        Condition(
            type=kind,
            status="True" if holds else "False",
            reason=reason.title() if reason.isupper() else reason,
            message=message,
            last_transition_time=since.get((kind, str(holds))) or to_time(now) or "",
        )
        for kind, holds in holding.items()
    ]
