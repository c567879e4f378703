"""Asks the API server who a caller is and what it may do."""

import asyncio
import json
import time

from kubeyarn.api import GROUP
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.kube.backend.errors import as_yarn_errors
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.kube.client.metadata import Key
from kubeyarn.kube.pods.agent import AUDIENCE

# A right that is taken away still holds for this long.
VERDICT_SECONDS = 30
# Anyone who reaches the agents' port can cause a TokenReview, and the API server must not be flooded through us.
REVIEWS_AT_ONCE = 8
_POD = "authentication.kubernetes.io/pod-"


class Reviews:
    """Makes SubjectAccessReviews and TokenReviews, and finds pods by their address. Failures come as YarnErrors."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._reviewing = asyncio.Semaphore(REVIEWS_AT_ONCE)
        self._looking_up = asyncio.Semaphore(2)  # It is separate, so that callers with no token cannot hold up agents.
        self._verdicts: dict[tuple[str, bytes, str, str, Kind], bool] = {}
        self._verdicts_from = 0.0

    async def allows(
        self, user: str, claims: Claims, verb: str, namespace: str, kind: Kind = kinds.APPLICATION
    ) -> bool:
        """Whether Kubernetes lets the user do this to the namespace's objects of one of our kinds."""
        if time.monotonic() - self._verdicts_from > VERDICT_SECONDS:
            self._verdicts, self._verdicts_from = {}, time.monotonic()
        verdicts, key = self._verdicts, (user, claims.SerializeToString(), verb, namespace, kind)
        if key not in verdicts:
            what = {"group": GROUP, "resource": kind.plural, "verb": verb, "namespace": namespace}
            extra = json.loads(claims.extra or "{}")
            who = {"user": user, "groups": list(claims.groups), "uid": claims.uid, "extra": extra}
            async with as_yarn_errors():
                review = {"metadata": {}, "spec": who | {"resourceAttributes": what}}
                verdicts[key] = (await self._client.create(kinds.ACCESS_REVIEW, review))["status"]["allowed"]
        return verdicts[key]

    async def runs_at(self, namespace: str, account: str, address: str) -> bool:
        """Whether the address is that of a pod of this service account."""
        fields = f"status.podIP={address},spec.serviceAccountName={account},status.phase=Running"
        async with as_yarn_errors(), self._looking_up:
            pages = [page async for page in self._client.pages(kinds.POD, namespace, {"fieldSelector": fields})]
        # A node's address is also that of whatever passes through the node.
        return any(not pod["spec"].get("hostNetwork") for page in pages for pod in page["items"])

    async def pod_of(self, token: str) -> tuple[Key, str]:
        """Gives the key and the UID of the pod that an agent's token is bound to."""
        async with as_yarn_errors(), self._reviewing:
            review = {"metadata": {}, "spec": {"token": token or "none", "audiences": [AUDIENCE]}}
            status = (await self._client.create(kinds.TOKEN_REVIEW, review))["status"]
        extra = status.get("user", {}).get("extra", {})
        if not status.get("authenticated") or AUDIENCE not in status.get("audiences", ()) or f"{_POD}uid" not in extra:
            raise InvalidToken("the token is not one that Kubernetes bound to a living pod, for its agent")
        return (status["user"]["username"].split(":")[2], extra[f"{_POD}name"][0]), extra[f"{_POD}uid"][0]
