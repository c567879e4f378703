"""Points the Service at the leader when there is a standby.

Both pods are ready, so the Service selects by a label that only the leader's pod has.
"""

import asyncio
import logging

from kubeyarn.api import GROUP
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, Client
from kubeyarn.kube.client.metadata import key_of

log = logging.getLogger(__name__)

SERVING = f"{GROUP}/serving"
RETRY_SECONDS, CHECK_SECONDS = 1, 10


async def keep_label(client: Client, home: str, name: str) -> None:
    """Keeps the label on this pod, and off all others, until it is cancelled."""
    while True:
        try:
            await _take_label(client, home, name)
            await asyncio.sleep(CHECK_SECONDS)
        except FAILURES as error:
            log.warning("Could not point the Service at this pod: %r", error)
            await asyncio.sleep(RETRY_SECONDS)


async def _take_label(client: Client, home: str, name: str) -> None:
    """Moves the label to this pod. A former leader that is frozen, or whose node is lost, cannot remove its own."""
    labelled = [
        pod async for page in client.pages(kinds.POD, home, {"labelSelector": SERVING}) for pod in page["items"]
    ]
    others = [pod for pod in labelled if key_of(pod)[1] != name]
    for pod in others:
        await client.set_metadata(kinds.POD, pod, {"labels": {SERVING: None}})
    if len(others) == len(labelled) and (own := await client.get(kinds.POD, home, name)):
        await client.set_metadata(kinds.POD, own, {"labels": {SERVING: "true"}})
