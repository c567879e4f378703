"""The faults. Each returns once it is over, and says whether it found anything to hit."""

import asyncio
import base64
import json
import random
import ssl
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import aiohttp

from e2e.soak import stage
from e2e.soak.journal import Journal
from e2e.soak.stage import FOLDER, HOME, items, kubectl, run, until
from e2e.soak.witness import Witness, state_of
from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import ContainerId

Fault = Callable[[], Awaitable[bool]]
CONTROL_PLANE, DISTURBED = "kubeyarn-control-plane", "kubeyarn-worker2"
# kube-proxy's watches back off for up to a minute, and until then no Service follows its pods.
RECONNECT_SECONDS = 45
# Each attempt waits twice as long as the last, so an application whose every master is killed would not end in time.
KILLED_ATTEMPTS = 3
FAILOVER_SECONDS = 30
_OPERATOR, _SERVING = "app.kubernetes.io/component=operator", "kubeyarn.io/serving"


async def _signal(pod: Json, container: str, signal: str) -> None:
    """Sends a signal from the node, since a container's first process ignores signals from inside the container."""
    identity = state_of(pod, container).get("containerID", "").rpartition("/")[2]
    command = "ctr", "-n", "k8s.io", "task", "kill", "--signal", signal, identity
    await run("docker", "exec", pod["spec"]["nodeName"], *command)


def _runs(pod: Json, container: str) -> bool:
    return "running" in state_of(pod, container).get("state", ()) and "deletionTimestamp" not in pod["metadata"]


async def _answered_after(moment: float) -> None:
    """Waits until the operator has answered the probe in outpost.py later than this moment."""
    await until(lambda: asyncio.to_thread(lambda: (FOLDER / "answered").stat().st_mtime > moment), "the operator")


class Faults:
    """Heavy faults hit the operator, the API server or a node. Light ones hit single requests or containers."""

    def __init__(self, chance: random.Random, witness: Witness) -> None:
        self.failovers: defaultdict[str, list[float]] = defaultdict(list)
        self._chance = chance
        self._witness = witness
        self._journal = Journal(FOLDER)
        self._upgrades = 0
        self.heavy: dict[str, Fault] = {
            "kill the operator": self._kill_operator,
            "freeze the operator": self._freeze_operator,
            "restart the API server": self._restart_api_server,
            "drain a node": self._drain,
            "freeze a node": self._freeze_node,
            "upgrade the chart": self._upgrade,
        }
        self.light: dict[str, Fault] = {
            "answer 429": partial(self._through_proxy, "429"),
            "answer 500": partial(self._through_proxy, "500"),
            "drop replies": partial(self._through_proxy, "drop"),
            "mute watches": partial(self._through_proxy, "mute"),
            "compact etcd": self._compact,
            "kill a master": partial(self._kill, "main", is_master=True),
            "kill an agent": partial(self._kill, "agent", is_master=False),
            "resize a member": self._resize,
        }

    async def leader(self) -> Json:
        """Gives the operator's pod, once it serves and has a standby.

        Pods that have crashed are replaced, since their restart back-off would otherwise keep growing.
        """

        async def probe() -> Json | None:
            pods = await items(*HOME, "pods", "-l", _OPERATOR)
            for pod in pods:
                state, is_serving = state_of(pod, "operator"), _SERVING in pod["metadata"]["labels"]
                if state.get("lastState") and not (is_serving and _runs(pod, "operator")):
                    await kubectl(*HOME, "delete", "pod", "--ignore-not-found", "--wait=false", pod["metadata"]["name"])
                    return None
            ready = [each for each in pods if _runs(each, "operator") and state_of(each, "operator")["ready"]]
            serving = [each for each in ready if _SERVING in each["metadata"]["labels"]]
            return serving[0] if (len(ready), len(serving)) == (2, 1) else None

        await until(probe, "an operator and its standby")
        await _answered_after(time.time())
        return await until(probe, "an operator and its standby")

    @asynccontextmanager
    async def _timed(self, name: str) -> AsyncIterator[None]:
        """Notes how long the operator takes to answer again after the fault in the block."""
        began = time.time()
        yield
        await _answered_after(time.time() + 1)
        self.failovers[name].append(round((FOLDER / "answered").stat().st_mtime - began, 1))
        if self.failovers[name][-1] > FAILOVER_SECONDS:
            # These show whether the successor, its label or the Service was late. The pods will soon be replaced.
            print(await kubectl(*HOME, "logs", "-l", _OPERATOR, "--prefix", "--tail=100", "--ignore-errors"))
            print(await kubectl(*HOME, "get", "pods,endpointslices", "-o", "yaml", "--show-managed-fields"))

    async def _kill_operator(self) -> bool:
        leader = await self.leader()
        async with self._timed("killed"):
            await _signal(leader, "operator", "SIGKILL")
        return True

    async def lose_a_lone_operator(self) -> None:
        await stage.install("alone", standby=False)
        await _answered_after(time.time())
        async with self._timed("deleted, with no standby"):
            await kubectl(*HOME, "delete", "pod", "-l", _OPERATOR)
        [pod] = await items(*HOME, "pods", "-l", _OPERATOR)
        await kubectl(*HOME, "wait", "--for=condition=Ready", "pod", pod["metadata"]["name"])
        async with self._timed("killed, with no standby"):
            await _signal(pod, "operator", "SIGKILL")

    async def _freeze_operator(self) -> bool:
        """Stops the leader until the standby serves. It then wakes in the middle of whatever it was doing."""
        leader = await self.leader()
        async with self._timed("frozen"):
            await _signal(leader, "operator", "SIGSTOP")
        with suppress(ChildProcessError):  # Its liveness probe may have ended it.
            await _signal(leader, "operator", "SIGCONT")
        return True

    async def _restart_api_server(self) -> bool:
        await self.leader()
        [pod] = await items("-n", "kube-system", "pods", "-l", "component=kube-apiserver")
        await _signal(pod, "kube-apiserver", "SIGKILL")
        await kubectl("get", "--raw", "/readyz")
        await asyncio.sleep(RECONNECT_SECONDS)
        return True

    async def _drain(self) -> bool:
        await self.leader()
        self._witness.note_drain(DISTURBED)
        try:
            await kubectl(
                "drain", DISTURBED, "--force", "--ignore-daemonsets", "--delete-emptydir-data", "--timeout=2m"
            )
        finally:
            await kubectl("uncordon", DISTURBED)
            self._witness.note_drain("")
        return True

    async def _freeze_node(self) -> bool:
        """Freezes a node, with the operator on it, until Kubernetes has marked it unreachable."""

        async def is_unknown() -> bool:
            return "unreachable" in await kubectl("get", "node", DISTURBED, "-o", "jsonpath={.spec.taints}")

        for _ in range(3):
            if (leader := await self.leader())["spec"]["nodeName"] == DISTURBED:
                break
            await kubectl(*HOME, "delete", "pod", "--ignore-not-found", leader["metadata"]["name"])

        async def freeze() -> bool:
            async with self._timed("its node frozen" if leader["spec"]["nodeName"] == DISTURBED else "untouched"):
                self._witness.note_freeze(DISTURBED)
                await run("docker", "pause", DISTURBED)
            return True

        try:
            await until(freeze, "the node to freeze")  # runc gives up on one that keeps starting processes.
            await until(is_unknown, "the node to be given up")
            await asyncio.sleep(5)
        finally:
            await run("docker", "unpause", DISTURBED)
            self._witness.frozen_node = ""
        await kubectl("wait", "--for=condition=Ready", "node", DISTURBED)
        return True

    async def _upgrade(self) -> bool:
        await self.leader()
        self._upgrades += 1
        await stage.install(str(self._upgrades))
        return True

    async def _through_proxy(self, fault: str) -> bool:
        """Has the proxy in front of the API server inject this fault for a moment."""

        def injected() -> int:
            return sum(each["what"] == "injected" for each in self._journal.read())

        before = injected()
        (FOLDER / "api").write_text(fault)
        await asyncio.sleep(self._chance.uniform(0.5, 2.5))
        (FOLDER / "api").write_text("")
        return injected() > before

    async def _compact(self) -> bool:
        """Compacts etcd up to now, so that no watch or paged list can resume where it was."""
        files = (f"/etc/kubernetes/pki/apiserver-etcd-client.{kind}" for kind in ("crt", "key"))
        authority = await run("docker", "exec", CONTROL_PLANE, "cat", "/etc/kubernetes/pki/etcd/ca.crt")
        tls = ssl.create_default_context(cadata=authority)
        with tempfile.NamedTemporaryFile("w") as pair:
            print(await run("docker", "exec", CONTROL_PLANE, "cat", *files), file=pair, flush=True)
            tls.load_cert_chain(pair.name)
        address = await kubectl("get", "node", CONTROL_PLANE, "-o", "jsonpath={.status.addresses[0].address}")
        async with aiohttp.ClientSession(f"https://{address}:2379", connector=aiohttp.TCPConnector(ssl=tls)) as etcd:
            async with etcd.post("/v3/kv/range", json={"key": base64.b64encode(b"/").decode()}) as answer:
                revision = json.loads(await answer.text())["header"]["revision"]
            async with etcd.post("/v3/kv/compaction", json={"revision": revision, "physical": True}) as answer:
                return answer.ok

    async def _kill(self, container: str, *, is_master: bool) -> bool:
        targets = [
            pod
            for pod in self._witness.pods.values()
            if _runs(pod, container)
            and ("kubeyarn.io/master" in pod["metadata"]["labels"]) == is_master
            and ContainerId.parse(pod["metadata"]["labels"]["kubeyarn.io/container-id"]).attempt.number
            <= KILLED_ATTEMPTS
            and pod["spec"]["nodeName"] != self._witness.frozen_node
        ]
        with suppress(ChildProcessError, IndexError):
            target = self._chance.choice(targets)
            self._journal.write("doomed", container=target["metadata"]["labels"]["kubeyarn.io/container-id"])
            await _signal(target, container, "SIGKILL")
            return True
        return False

    async def _resize(self) -> bool:
        members = [
            pod["metadata"]["ownerReferences"][0]["name"]
            for pod in self._witness.pods.values()
            if _runs(pod, "main") and "kubeyarn.io/group" in pod["metadata"]["labels"]
        ]
        patch = json.dumps({"spec": {"resources": {"memory": self._chance.choice(["48Mi", "96Mi"])}}})
        with suppress(ChildProcessError, IndexError):
            await run("kubectl", "patch", "ycon", self._chance.choice(members), "--type=merge", "-p", patch)
            return True
        return False
