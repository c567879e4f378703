"""The checks that run something in a namespace: a pod that tries the network, and a first application."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from secrets import token_hex

from kubeyarn.api.application import HADOOP
from kubeyarn.api.model import Json
from kubeyarn.cli.doctor.finding import Finding, failed, ok, skipped
from kubeyarn.cli.session import Session
from kubeyarn.core.model.container import WaitCause
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, may_still_happen
from kubeyarn.kube.client.metadata import key_of
from kubeyarn.kube.pods import outcomes
from kubeyarn.kube.pods.policy import IDLE_MILLICORES, policy_of
from kubeyarn.kube.pods.spec import MAIN, RESTRICTED_CONTAINER, RESTRICTED_POD, tolerations_for

POLL_SECONDS = 0.5
CLUSTER_NAME = "kubernetes.default.svc"
# A network needs a moment to apply its policies to a new pod, so each address is tried a few times.
_PROBE = """
import concurrent.futures, json, socket, sys, time
def attempt(address):
    host, _, port = address.rpartition(":")
    for _ in range(3):
        try:
            socket.getaddrinfo(host.strip("[]"), None)
            if port:
                socket.create_connection((host.strip("[]"), int(port)), 3).close()
            return None
        except (OSError, UnicodeError) as error:
            failure = [not isinstance(error, (socket.gaierror, UnicodeError)), str(error)[:50]]
            time.sleep(1)
    return failure
found = list(concurrent.futures.ThreadPoolExecutor(len(sys.argv)).map(attempt, sys.argv[1:]))
json.dump(found, open("/dev/termination-log", "w"))
"""
_MASTER = """
import asyncio
from kubeyarn.client import FinalStatus, Master
class Doctor(Master):
    async def on_registered(self, registration):
        self.finish(FinalStatus.SUCCEEDED)
asyncio.run(Doctor().run())
"""


@dataclass(frozen=True)
class Trials:
    """Runs the trials in one namespace. They meet Pod Security's `restricted`, and are deleted afterwards."""

    session: Session
    namespace: str
    settings: Json  # The operator's, or those that the command's options stand for.
    seconds: int

    async def network(self, own: list[str], name_nodes: list[str]) -> AsyncIterator[Finding]:
        """Starts a pod of our image, which looks up a name and connects to our own ports and to the NameNodes."""
        addresses = [f"{CLUSTER_NAME}:", *own, *name_nodes]
        try:
            async with self._made(kinds.POD, await self._probe(addresses)) as made:
                pod = await self._until(kinds.POD, made, _has_result)
        except ApiError as error:
            yield failed(f"a small pod is refused: {error.message}", "Change the quota or the policy that this names.")
            return
        report, exited = outcomes.read_pod(pod, time.time()), outcomes.main_state(pod).get("terminated", {})
        if exited.get("exitCode") != 0:
            obstacle = report.obstacle or f"it did not end in {self.seconds} s"
            why = report.ending.diagnostics if report.ending else obstacle
            if "cannot be pulled" in why:
                advice = "Check the image's name, and that this namespace has the chart's imagePullSecrets."
            else:
                advice = "Containers' pods would fare the same."
            yield failed(f"a small pod does not run: {why}", advice)
            return
        yield ok(f"the image {self._hadoop['agentImage']} runs on node {report.node}")
        for address, failure in zip(addresses, json.loads(exited["message"]), strict=True):
            yield _about(address, failure, is_own=address in own)
        if not name_nodes:
            yield skipped("no NameNode was tried", "If jobs use HDFS, give --base or --name-node.")

    async def first_container(self, queue: str, *, serves_rpc: bool) -> AsyncIterator[Finding]:
        """Runs a master that registers and finishes, which shows that agents, tokens and Hadoop RPC work."""
        launch = {
            "resources": {"memory": "128Mi", "vcores": 1},
            "command": ["python3", "-c", _MASTER if serves_rpc else ""],
        }
        main = {"name": MAIN, "securityContext": RESTRICTED_CONTAINER}
        template = {"securityContext": RESTRICTED_POD, "containers": [main]}
        spec = {"queue": queue, "image": self._hadoop["agentImage"], "podTemplate": {"spec": template}}
        # If this command is killed, the operator ends the application and deletes it.
        spec |= {"lifetime": f"{self.seconds + 60}s", "ttlAfterFinished": "5m"}
        if serves_rpc:
            spec |= {"protocol": HADOOP, "master": launch, "maxAttempts": 1}
        else:
            spec["groups"] = [{"name": "work", **launch}]
        async with self._made(kinds.APPLICATION, spec) as made:
            body = await self._until(kinds.APPLICATION, made, lambda each: "finishTime" in each.get("status", {}))
        status = body.get("status", {})
        if status.get("finalStatus") == "SUCCEEDED":
            yield ok(f'{status["applicationId"]} has run in queue "{queue}"')
        elif not status:
            yield failed("the operator does not take the application", "Check that it runs, and serves this namespace.")
        else:
            why = status.get("diagnostics") or f"it did not end in {self.seconds} s"
            yield failed(
                f"an application is {status['state']}: {why}",
                "Mend that, or try another --queue or a longer --timeout.",
            )

    @property
    def _hadoop(self) -> Json:
        found: Json = self.settings["hadoop"]
        return found

    async def _probe(self, addresses: list[str]) -> Json:
        """Gives the spec of a pod that goes where agents go, and gets its pull secrets as they do."""
        main = {
            "name": MAIN,
            "image": self._hadoop["agentImage"],
            "imagePullPolicy": self._hadoop.get("agentPullPolicy", "IfNotPresent"),
            "command": ["python3", "-c", _PROBE, *addresses],
            "resources": {"requests": {"memory": "64Mi", "cpu": "10m"}, "limits": {"memory": "64Mi"}},
            "securityContext": RESTRICTED_CONTAINER,
        }
        account = await self.session.client.get(kinds.SERVICE_ACCOUNT, self.namespace, "default") or {}
        secrets = [
            *account.get("imagePullSecrets", ()),
            *({"name": each} for each in self._hadoop.get("agentPullSecrets", ())),
        ]
        spec = {
            "containers": [main],
            "imagePullSecrets": secrets,
            "securityContext": RESTRICTED_POD,
            "restartPolicy": "Never",
            "activeDeadlineSeconds": self.seconds + 60,
            "terminationGracePeriodSeconds": 0,
            "automountServiceAccountToken": False,
            "nodeSelector": self.settings.get("nodeSelector", {}),
            "tolerations": tolerations_for(self.settings.get("toleratedTaints", ())),
        }
        ranges = await self.session.every(kinds.LIMIT_RANGE, self.namespace)
        quotas = await self.session.every(kinds.RESOURCE_QUOTA, self.namespace)
        policy = policy_of((each["spec"] for each in ranges), {key_of(each)[1]: each["spec"] for each in quotas})
        policy.fit(spec, IDLE_MILLICORES)
        return spec

    @asynccontextmanager
    async def _made(self, kind: kinds.Kind, spec: Json) -> AsyncIterator[Json]:
        """We choose the name, so that the object is deleted even if its create is interrupted."""
        metadata = {"namespace": self.namespace, "name": f"kubeyarn-doctor-{token_hex(4)}"}
        async with AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self.session.client.delete_named, kind, self.namespace, metadata["name"])
            try:
                body = await self.session.client.create(kind, {"metadata": metadata, "spec": spec})
            except ApiError as error:
                if not may_still_happen(error):
                    cleanup.pop_all()  # The delete might be refused too, and its error would hide this one.
                raise
            yield body

    async def _until(self, kind: kinds.Kind, body: Json, is_done: Callable[[Json], bool]) -> Json:
        """Gives the object once it is done, or as it is when the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self.seconds):
                while not is_done(body):
                    await asyncio.sleep(POLL_SECONDS)
                    body = await self.session.client.get(kind, *key_of(body)) or body
        return body


def _has_result(pod: Json) -> bool:
    report = outcomes.read_pod(pod, time.time())
    return outcomes.has_exited(pod) or report.ending is not None or report.cause is WaitCause.BROKEN


def _about(address: str, failure: tuple[bool, str] | None, *, is_own: bool) -> Finding:
    host, _, port = address.rpartition(":")
    if failure is None:
        return ok(f"pods reach {address}" if port else f"pods resolve {host}")
    resolves, why = failure
    if not resolves:
        in_cluster = "Check the cluster's DNS, and that the namespace's NetworkPolicies let pods reach it."
        elsewhere = "Have the cluster's DNS forward its domain, or list it in the pod template's hostAliases."
        return failed(f"pods cannot resolve {host}: {why}", in_cluster if is_own or not port else elsewhere)
    others = "Check that it runs, and that firewalls and NetworkPolicies let pods reach it and the DataNodes."
    return failed(
        f"pods cannot reach {address}: {why}", "Check that it runs, and allow egress to it." if is_own else others
    )
