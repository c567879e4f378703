"""The operator is killed after each of its writes in turn, while a pod goes from one container to the next."""

import asyncio
import contextlib
import itertools
from collections import Counter

import pytest

from e2e.conformance.target import ask
from kubeyarn.client import Launch
from kubeyarn.hadoop import errors
from kubeyarn.kube.client.metadata import id_label
from tests.harness.crashes import History, first_version, kind_of, supervised
from tests.harness.hadoop_site import HadoopSite
from tests.harness.waiting import WHOLE_TEST_PATIENCE, until

CODES = 0, 3, 0


async def run_in_turn(master, journal):
    """Keeps one container asked for until each code has been given to one. Gives the codes by container."""
    codes = {}
    while len({each.id for each in master.completed} & codes.keys()) < len(CODES):
        try:
            await master.allocate(ask(len(CODES) - len(codes)))
        except errors.ApplicationMasterNotRegistered:
            await master.register()
        while master.granted:
            container = master.granted.pop()
            codes[container.id] = code = CODES[len(codes)]
            await master.nodes.start(container, Launch(f"echo $CONTAINER_ID >>{journal}; exit {code}"))
        await asyncio.sleep(0.02)
    return codes


async def work(site):
    async with site.targeting() as target:
        master = await target.registered()
        return master, await run_in_turn(master, site.folder / "journal")


def is_complete(body):
    return body.get("status", {}).get("state") == "COMPLETE"


def check(history, codes):
    """Gives how many containers ran in a pod that another had used."""
    containers = {id_label(versions[0]): versions for versions in history.versions["YarnContainer"].values()}
    stored = {
        name: {each["status"]["exitStatus"] for each in filter(is_complete, own)} for name, own in containers.items()
    }
    # A container that a restart kept from its master ends as -100, and has never run.
    assert {name: found for name, found in stored.items() if found != {-100}} == {
        str(identity): {code} for identity, code in codes.items()
    }
    for uid, pod in history.versions["Pod"].items():

        def is_here(body, uid=uid):
            return body.get("status", {}).get("podUid") == uid

        in_turn = [containers[name] for name in sorted(containers) if any(map(is_here, containers[name]))]
        for earlier, later in itertools.pairwise(in_turn):
            assert first_version(earlier, is_complete) < first_version(later, is_here), "two live containers in one pod"
        let_go = first_version(pod, lambda body: not body["metadata"].get("finalizers"))
        assert all(first_version(each, is_complete) < let_go for each in in_turn), "finalizer lifted before an ending"
    return sum("firstContainerInPod" in containers[str(each)][-1]["status"] for each in codes)


def live(plane, folder, dies_after):
    """`dies_after` is given the writes about containers and pods, from the first container's ending on."""
    site, history, writes = HadoopSite(plane, folder), History(), []
    site.operator.settings |= {"startGraceSeconds": 3, "hadoop": {"agentLingerSeconds": 0, "idlePodSeconds": 600}}

    def is_fatal(all_writes):
        if (folder / "journal").exists() and any(
            f"/{kind}" in all_writes[-1][1] for kind in ("yarncontainers", "pods")
        ):
            writes.append(all_writes[-1])
            return dies_after(writes)
        return False

    with contextlib.ExitStack() as stack:
        stack.enter_context(site.open())
        site.edit(site.name, "YarnQueue", maximum={"memory": "160Mi"})
        for kind in ("Pod", "YarnContainer"):
            stack.enter_context(site.api.watching(kind, history.note))
        deaths = stack.enter_context(supervised(site, is_fatal))
        until(lambda: "Serving" in site.operator.log)
        master, codes = asyncio.run(asyncio.wait_for(work(site), WHOLE_TEST_PATIENCE))
        site.api.delete("YarnApplication", site.resource_of(master.id))
        site.wait_until_empty()
        until(history.is_complete)
    assert Counter((folder / "journal").read_text().split()) == Counter(map(str, codes)), "a container ran twice"
    assert {(each.id, each.exit_status) for each in master.completed if each.id in codes} == set(codes.items())
    return deaths, check(history, codes)


@pytest.mark.long
@pytest.mark.parametrize("number", range(1, 19))
def test_killed_once_after_each_write_in_turn(plane, tmp_path, number):
    deaths, reused = live(plane, tmp_path, lambda writes: len(writes) == number)
    assert deaths or reused == len(CODES) - 1


@pytest.mark.parametrize(
    "kind", [("POST", "yarncontainers", False), pytest.param(("PATCH", "pods", False), marks=pytest.mark.long)]
)
def test_killed_as_a_pod_is_passed_on(plane, tmp_path, kind):
    deaths, _ = live(plane, tmp_path, lambda writes: [each for each in writes if kind_of(each) == kind] == writes[-1:])
    assert deaths
