"""Objects that are applied together arrive in any order, so one that is named but missing gets a moment to appear."""

import time

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.kube.client.workqueue import Later

ARRIVAL_SECONDS = 3


def wait_for_arrivals(body: Json) -> None:
    """Raises Later while the object is so new that whatever it names may still be on its way."""
    age = time.time() - (from_time(body["metadata"]["creationTimestamp"]) or 0)
    if abs(age) < ARRIVAL_SECONDS:
        raise Later(0.2)
