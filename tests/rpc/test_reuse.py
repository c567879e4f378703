"""Pods that run several containers, with real agents."""

import asyncio

import pytest

from e2e.conformance.target import ask, refused, text_of
from kubeyarn.client import ContainerState, ExitStatus, Launch, Resource
from kubeyarn.hadoop.errors import YarnError
from tests.harness.waiting import until
from tests.harness.web_site import User

PATIENT = {"idlePodSeconds": 600}


async def ran(master, command, size=None):
    [container] = await master.get(1, *filter(None, [size]))
    await master.nodes.start(container, Launch(command))
    return container, await master.ending(container)


def status_of(site, container):
    [body] = site.api.list("YarnContainer", f"kubeyarn.io/container-id={container.id}")
    return body["status"]


async def test_containers_run_in_turn_in_one_pod_each_with_its_own_ending_and_logs(idle_web):
    (web := idle_web).operator.start(hadoop=PATIENT, maxEndedContainers=2)
    with web.keeping_logs():
        async with web.targeting() as target:
            viewer = User(web, "viewer")
            master = await target.registered(acls={"view": viewer.name})
            # The command does not name LOG_DIRS, so its own output goes straight to the console.
            (script := web.shared / "say").write_text('printf "said $1"; echo $1 >$LOG_DIRS/file.bin; exit $1')
            runs = [await ran(master, f"exec bash {script} {n}") for n in range(4)]
            assert [ending.exit_status for _, ending in runs] == [0, 1, 2, 3]
            assert "said 3" in runs[3][1].diagnostics and "said 2" not in runs[3][1].diagnostics
            last = await master.run("echo still running; sleep 600")
            assert len(web.kubelet.runs) == 1 and {each.node for each, _ in runs} == {last.node}
            [pod] = until(lambda: web.api.list("Pod", f"kubeyarn.io/container-id={last.id}"))
            assert status_of(web, last)["firstContainerInPod"] == str(runs[0][0].id)
            assert [each["name"] for each in pod["metadata"]["ownerReferences"]] == [
                web.api.list("YarnContainer", f"kubeyarn.io/container-id={last.id}")[0]["metadata"]["name"]
            ]
            console = f"/ws/v1/kubeyarn/apps/{master.id}/logs/{last.id}/console"
            until(lambda: viewer.get(console).content == viewer.get(f"{console}?lines=9").content == b"still running\n")

            await master.allocate()
            until(lambda: len(web.api.list("YarnContainer")) == 3, "the oldest containers to go, and not their pod")
            assert (await master.nodes.status(last)).state is ContainerState.RUNNING
            wanted = {(n + 1, "console"): f"said {n}{n}\n".encode() for n in range(4)}
            wanted |= {(n + 1, "file.bin"): f"{n}\n".encode() for n in range(4)}
            until(lambda: wanted.items() <= viewer.logs(master.id).items(), lambda: viewer.logs(master.id))
            assert (web.metrics()["pods_reused_total",], web.metrics()["logs_lost_total",]) == (4, 0)


async def test_a_pod_that_nothing_wants_is_counted_and_then_ends_and_stays_like_any_other(hadoop, target):
    hadoop.operator.restart(hadoop=PATIENT)
    master = await target.registered()
    await ran(master, "true")
    hadoop.queue(used={"memory": "160Mi", "vcores": 1})
    hadoop.operator.restart(hadoop={"idlePodSeconds": 1, "agentLingerSeconds": 0})
    await master.register()
    await ran(master, "true")
    await master.settle()
    await master.allocate()
    hadoop.queue(used=lambda used: not used or used["memory"] in ("0", "0Mi"))
    until(lambda: not any(each["status"]["phase"] == "Running" for each in hadoop.api.list("Pod")))
    until(lambda: not any(each["metadata"].get("finalizers") for each in hadoop.api.list("YarnContainer")))
    assert [each["metadata"].get("finalizers") for each in hadoop.api.list("Pod")] == [None, None]


async def test_a_token_or_a_call_for_an_earlier_container_does_nothing_to_the_next(hadoop, target):
    hadoop.operator.restart(hadoop=PATIENT)
    master = await target.registered()
    earlier, _ = await ran(master, "exit 4")
    first_token, [later] = master.nodes.tokens[earlier.node], await master.get()
    with refused(YarnError, saying="relaunch"):
        await master.nodes.start(earlier, Launch("true"))
    master.nodes.tokens[later.node] = first_token
    await master.nodes.start(later, Launch("sleep 600"))
    await master.nodes.stop(earlier)
    assert (await master.nodes.status(earlier)).exit_status == 4

    await target.restart()
    await master.register()
    [run] = hadoop.kubelet.runs.values()
    until(lambda: f"Registered for {later.id}" in run.output("agent"))  # An agent that is cut off keeps no idle pod.
    assert (await master.nodes.status(later)).state is ContainerState.RUNNING
    await master.nodes.stop(later)
    assert (await master.ending(later)).exit_status == ExitStatus.KILLED_BY_APPMASTER
    assert (await ran(master, "true"))[0].node == earlier.node


async def test_a_release_keeps_the_pod_and_the_next_container_may_have_another_size(hadoop, target):
    hadoop.operator.restart(hadoop=PATIENT)
    master, said = await target.registered(), target.folder() / "said"
    running = await master.run(f"trap 'echo bye >{said}; exit' TERM; sleep 600 & wait")
    await master.allocate(release=[running.id])
    assert ((await master.ending(running)).exit_status, await text_of(said)) == (ExitStatus.ABORTED, "bye")
    [unused] = await master.get()
    await master.allocate(release=[unused.id])
    await master.ending(unused)
    with refused(YarnError, saying="ended before it was started"):
        await master.nodes.start(unused, Launch("true"))
    for memory in (256, 32):
        await ran(master, "true", Resource(memory=memory, vcores=1))
        [pod] = hadoop.api.list("Pod")
        assert pod["spec"]["containers"][0]["resources"]["limits"] == {"memory": f"{memory}Mi"}


@pytest.mark.usefixtures("patient_answers")
async def test_a_full_queue_hands_an_idle_pods_capacity_to_another_application_only_once_it_has_left(hadoop, target):
    hadoop.operator.restart(hadoop=PATIENT)
    hadoop.edit_queue(maximum={"memory": "160Mi"})
    master, other, were_running = await target.registered(), await target.registered(), []
    first = await master.run(f"until [ -e {hadoop.shared}/go ]; do sleep 0.05; done")
    await master.allocate(ask(1))
    await other.allocate(ask(1))
    (hadoop.shared / "go").touch()
    await asyncio.to_thread(until, lambda: status_of(hadoop, first)["state"] == "COMPLETE")
    answer = await master.allocate()
    assert (len(answer.completed_container_statuses), len(answer.allocated_containers)) == (1, 1)

    def note(method, path):
        if (method, path.rpartition("/")[2]) == ("POST", "pods"):
            were_running.extend(each for each in hadoop.kubelet.runs.values() if not each.has_ended)

    hadoop.proxy.before = note
    await master.nodes.start(master.granted[-1], Launch("true"))
    [theirs] = await other.until(lambda: other.granted)
    assert theirs.node != first.node and not were_running
    assert not hadoop.kubelet.runs[str(first.id)].is_deleted, "its agent was not told to end it"


async def test_an_ending_is_true_even_if_the_pod_is_deleted_before_an_operator_learns_of_it(hadoop, target):
    hadoop.operator.restart(hadoop=PATIENT)
    master = await target.registered()
    await ran(master, "exit 1")
    [container], [run] = await master.get(), hadoop.kubelet.runs.values()
    hadoop.operator.kill()
    await master.nodes.start(container, Launch("exit 9"))
    until(lambda: f"{container.id} 9" in (run.folder / "main.message").read_text())
    hadoop.api.delete("Pod", run.name)
    until(lambda: run.has_ended)
    await target.restart()
    await master.register()
    assert (await master.ending(container)).exit_status == 9


async def test_what_ends_while_its_agent_is_cut_off_is_in_the_pods_status_and_outranks_a_later_stop(hadoop, target):
    master = await target.registered()
    container = await master.run(f"until [ -e {hadoop.shared}/go ]; do sleep 0.05; done; exit 9")
    [run] = hadoop.kubelet.runs.values()
    hadoop.operator.kill()
    (hadoop.shared / "go").touch()
    until(lambda: run.has_ended)
    hadoop.edit(hadoop.resource_of(master.id), kill=True)
    await target.restart()
    until(lambda: status_of(hadoop, container)["state"] == "COMPLETE")
    assert status_of(hadoop, container)["exitStatus"] == 9


async def test_a_container_does_not_get_the_ending_of_the_one_before_it(hadoop, target):
    hadoop.operator.restart(hadoop=PATIENT)
    master = await target.registered()
    await ran(master, "exit 1")
    [container], [run] = await master.get(), hadoop.kubelet.runs.values()
    run.processes["main"].kill()
    ending = await master.ending(container)
    assert ending.exit_status == ExitStatus.ABORTED and "before it was started" in ending.diagnostics


async def test_a_pod_whose_console_is_large_gets_no_further_container(idle_web):
    (web := idle_web).operator.start(hadoop=PATIENT)
    with web.keeping_logs():
        async with web.targeting() as target:
            await ran(await target.registered(), "head -c 1100000 /dev/zero | tr '\\0' x")
            until(lambda: all(each.has_ended for each in web.kubelet.runs.values()))


async def test_a_pod_with_a_sidecar_is_deleted_when_it_is_retired(hadoop, target):
    hadoop.operator.restart(hadoop={"idlePodSeconds": 1})
    hadoop.kubelet.starts += ("helper",)
    helper = {"name": "helper", "command": ["sleep", "600"], "env": [{"name": "A", "value": "b"}]}
    helper["resources"] = {"limits": {"memory": "32Mi"}}
    hadoop.edit_queue(submissions={"podTemplate": {"spec": {"containers": [helper]}}})
    assert (await ran(await target.registered(), "exit 5"))[1].exit_status == 5
    until(lambda: not hadoop.api.list("Pod"))


async def test_a_template_that_is_made_for_one_container_gets_a_pod_for_each(hadoop, target):
    hadoop.edit_queue(submissions={"podTemplate": {"spec": {"activeDeadlineSeconds": 600}}})
    master = await target.registered()
    assert len({(await ran(master, "true"))[0].node for _ in range(2)}) == 2
