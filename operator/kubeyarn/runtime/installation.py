"""Implements the chart's hooks, which bring the CRDs up to date and remove our finalizers after an uninstall."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

from kubeyarn.api.crds import DEFINITIONS
from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.kube.client.metadata import has_finalizer, is_warm, key_of

log = logging.getLogger(__name__)

ESTABLISH_SECONDS = 60
# Helm 4 applies the chart's crds/ on every install, and fails on fields that any other manager has changed.
FIELD_MANAGER = "helm"


async def install_crds(client: Client) -> None:
    """Applies each CRD, and waits until the API server serves it."""
    for definition in DEFINITIONS:
        crd: Json | None = await client.apply(kinds.CRD, manifest := definition.manifest(), FIELD_MANAGER)
        async with asyncio.timeout(ESTABLISH_SECONDS):
            while not _established(crd or {}):
                await asyncio.sleep(0.1)
                crd = await client.get(kinds.CRD, *key_of(manifest))
        log.info("%s is up to date", manifest["metadata"]["name"])


def _established(crd: Json) -> bool:
    conditions = crd.get("status", {}).get("conditions") or ()
    return any((each["type"], each["status"]) == ("Established", "True") for each in conditions)


async def lift_finalizers(client: Client, namespaces: Iterable[str]) -> None:
    """Removes our finalizers, so that objects can be deleted without an operator.

    Warm pods are deleted. Other pods go on running, and an operator that is installed later recovers them.
    """
    places = [(kind, namespace) for namespace in namespaces for kind in (kinds.POD, kinds.CONTAINER, kinds.APPLICATION)]
    for kind, namespace in (*places, (kinds.QUEUE, None)):
        bodies = [body async for page in client.pages(kind, namespace, {}) for body in page["items"]]
        finalized = list(filter(has_finalizer, bodies))
        for body in finalized:
            await _lift(client, kind, body)
        log.info("Let go of %d %s in %s", len(finalized), kind.plural, namespace or "the cluster")
        for body in filter(is_warm, bodies):
            with suppress(ApiError):  # An operator that comes later deletes it too.
                await client.delete(kind, body)


async def _lift(client: Client, kind: Kind, body: Json | None) -> None:
    """Removes the finalizer from one object, and reads it again after each conflict."""
    while body is not None and has_finalizer(body):
        try:
            await client.lift_finalizer(kind, body)
            return
        except ApiError as error:
            if not error.outdated:
                raise
            body = await client.get(kind, *key_of(body))
