"""Checks what is left once the work has ended and been deleted, and plants a fault to test the checker."""

from contextlib import suppress

from e2e.soak import stage
from e2e.soak.stage import HOME, MAXIMA, QUEUE_LABEL, items, kubectl, until
from e2e.soak.witness import Witness
from e2e.soak.work import group_of
from kubeyarn.api.model import Json

PATIENCE_SECONDS = 120


async def _objects() -> list[str]:
    found = (await kubectl("get", "yapp,ycon,pods", "-l", "!kubeyarn.io/e2e,!kubeyarn.io/warm", "-o", "name")).split()
    found += [each for each in (await kubectl(*HOME, "get", "secrets", "-o", "name")).split() if "submission" in each]
    for queue in await items("yq", *MAXIMA):
        name = queue["metadata"]["name"]
        found += [f"a finalizer on {name}"] * bool(queue["metadata"].get("finalizers"))
        found += [f"a use of {name}"] * (queue["status"]["used"]["memory"] != "0Mi")
    return found


async def leftovers() -> list[str]:
    """Lists the objects that remain, and the queues that have not got all their capacity back."""

    async def is_clean() -> bool:
        return not await _objects()

    with suppress(TimeoutError):
        await until(is_clean, "a clean cluster", PATIENCE_SECONDS)
    found = await _objects()
    # A queue's status comes from the operator itself. A gang as large as the queue's maximum is independent proof.
    await stage.apply(*(group_of(name, name, 4, "true", most // 4, gang=True) for name, most in MAXIMA.items()))
    for name in MAXIMA:
        try:
            await stage.run(
                "kubectl",
                "wait",
                "--for=jsonpath={.status.finalStatus}=SUCCEEDED",
                "yapp",
                name,
                f"--timeout={PATIENCE_SECONDS}s",
            )
        except ChildProcessError:
            found.append(f"a part of the quota of {name}")
    await kubectl("delete", "yapp", *MAXIMA)
    return found


async def plant(witness: Witness) -> None:
    """Creates a container's pod a second time, as an operator that had forgotten it would."""
    assert witness.sample is not None
    labels, spec = witness.sample["metadata"]["labels"], witness.sample["spec"]
    metadata = {"name": "planted", "labels": {name: labels[name] for name in (QUEUE_LABEL, "kubeyarn.io/container-id")}}
    pod: Json = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    await stage.apply(pod)
    await kubectl("wait", "--for=jsonpath={.status.phase}=Succeeded", "pod/planted")
    await kubectl("delete", "pod/planted")
