"""A queue's pool of blank pods, with real agents."""

import asyncio
import re

import pytest

from e2e.conformance.target import ask, eventually, text_of
from kubeyarn.client import Launch, Resource
from tests.harness.manifests import group
from tests.harness.waiting import says, until

WARM = "kubeyarn.io/warm"
SIZE = {"memory": "256Mi", "vcores": 2}


def pool(site):
    return {
        each["metadata"]["name"] for each in site.api.list("Pod", WARM) if "deletionTimestamp" not in each["metadata"]
    }


def fill(site, count, **spec):
    site.edit_queue(warmPods={"count": count, "resources": SIZE}, **spec)
    site.queue(warmPods={"ready": count, "starting": 0})
    return pool(site)


def pod_of(site, container):
    [pod] = site.api.list("Pod", f"kubeyarn.io/container-id={container}")
    return pod


@pytest.mark.usefixtures("patient_answers")
async def test_an_ask_is_granted_in_its_own_call_in_a_pod_that_is_shrunk_and_never_serves_again(hadoop, target):
    before, master, said = fill(hadoop, 2), await target.registered(), target.folder() / "said"
    await master.allocate(ask(1))
    [container] = master.granted
    pod = pod_of(hadoop, container.id)
    assert pod["metadata"]["name"] in before
    assert pod["spec"]["containers"][0]["resources"]["limits"] == {"memory": "64Mi"}
    assert [each["kind"] for each in pod["metadata"]["ownerReferences"]] == ["YarnContainer"]
    assert pod["metadata"]["finalizers"] == ["kubeyarn.io/ending"]
    await master.nodes.start(container, Launch(f"echo $CONTAINER_ID $APPLICATION_ID $KUBEYARN_ATTEMPT >{said}; exit 3"))
    assert await text_of(said) == f"{container.id} {master.id} 1"
    assert (await master.ending(container)).exit_status == 3
    until(lambda: len(pool(hadoop)) == 2, "a successor")
    assert pool(hadoop) & before == before - {pod["metadata"]["name"]}


async def test_a_master_starts_from_the_pool_and_has_a_host_name(hadoop, target):
    before, master = fill(hadoop, 1), await target.managed()
    [pod] = hadoop.api.list("Pod", "kubeyarn.io/master,kubeyarn.io/host-name")
    assert {pod["spec"]["hostname"]} == before
    await master.register()
    assert await master.finish() or await eventually(master.finish)


async def test_what_no_warm_pod_fits_gets_a_pod_of_its_own(hadoop, target):
    before, master = fill(hadoop, 1), await target.registered()
    [large] = await master.get(1, Resource(memory=512, vcores=1))
    hadoop.edit_queue(submissions={"podTemplate": {"metadata": {"labels": {"edition": "second"}}}})
    until(lambda: pool(hadoop) and not pool(hadoop) & before, "the pool to be made anew")
    hadoop.queue(warmPods={"ready": 1})
    second, [of_first_template] = pool(hadoop), await master.get(1)
    assert pool(hadoop) == second
    assert not {pod_of(hadoop, each.id)["metadata"]["name"] for each in (large, of_first_template)} & (before | second)


@pytest.mark.usefixtures("patient_answers")
async def test_a_call_that_is_sent_twice_takes_one_pod(hadoop, target):
    fill(hadoop, 2)
    master = await target.registered()
    first, second = await asyncio.gather(*(master.allocate(ask(1), response_id=0) for _ in range(2)))
    assert first == second and len(first.allocated_containers) == 1
    assert len(hadoop.api.list("YarnContainer")) == 1


async def test_warm_pods_stay_under_the_maximum_and_give_way(hadoop, target):
    fill(hadoop, 2, maximum={"memory": "800Mi"})
    master = await target.registered()
    [container] = await master.get(1, Resource(memory=300, vcores=1))
    hadoop.queue(warmPods={"ready": 1, "starting": 0, "message": says("no capacity left for more")})
    await master.allocate(release=[container.id])
    assert "message" not in hadoop.queue(warmPods={"ready": 2})["warmPods"]
    hadoop.edit_queue(warmPods=None)
    until(lambda: not hadoop.api.list("Pod", WARM), "the pool to go")


@pytest.mark.parametrize("write", range(1, 6))
async def test_a_pod_serves_once_wherever_the_operator_dies(hadoop, target, write):
    [name], master, writes = fill(hadoop, 1), await target.registered(), []

    def die(method, path):
        if "/yarncontainers" in path or "/pods" in path:
            writes.append(path)
        if len(writes) != write:
            return False
        writes.append("died")
        hadoop.operator.process.kill()
        return True

    hadoop.proxy.after_write = die
    call = asyncio.create_task(master.allocate(ask(1)))
    await asyncio.to_thread(until, lambda: "died" in writes, "that write")
    call.cancel()
    await target.restart()
    await master.register()
    container = await master.run()
    served = re.findall(r"Registered for (\S+)", hadoop.kubelet.runs[name].output("agent"))
    # The container that it was given to before the restart keeps it, and no other gets it.
    is_the_first = container.id.epoch == 0
    assert (pod_of(hadoop, container.id)["metadata"]["name"] == name) == is_the_first == (str(container.id) in served)
    assert len(served) <= 2 and len(set(served)) <= 1
    await target.clean_up()
    await asyncio.to_thread(until, lambda: hadoop.kubelet.runs[name].has_ended, "the first pod to end")


async def test_a_container_in_a_warm_pod_outlives_a_restart(hadoop, target):
    [name], master = fill(hadoop, 1), await target.registered()
    container = await master.run()
    await target.restart()
    await master.register()
    assert pod_of(hadoop, container.id)["metadata"]["name"] == name
    await master.nodes.stop(container)
    assert (await master.ending(container)).exit_status == -105


@pytest.mark.parametrize(("ending", "status"), [("/resize", 404), ("", 403)])
async def test_a_master_whose_warm_pod_cannot_be_changed_gets_a_new_one(hadoop, target, ending, status):
    [name] = fill(hadoop, 1)
    hadoop.proxy.before = lambda method, path: method == "PATCH" and path.endswith(name + ending) and status
    master = await target.managed(max_attempts=1)
    await master.register()
    [pod] = hadoop.api.list("Pod", "kubeyarn.io/master")
    assert "-warm-" not in pod["metadata"]["name"]
    until(lambda: "WarmPodRefused" in hadoop.reasons(hadoop.resource_of(master.id)))
    until(lambda: hadoop.kubelet.runs[name].has_ended, "the warm pod to go")


@pytest.mark.parametrize(("lacking", "gives_way"), [("memory", True), ("nvidia.com/gpu", False)])
def test_warm_pods_give_way_to_a_pod_that_they_may_keep_off_a_node(hadoop, lacking, gives_way):
    before = fill(hadoop, 1)
    hadoop.kubelet.ignores = lambda pod: WARM not in pod["metadata"]["labels"]
    hadoop.submit(groups=[group("work")])
    [pod] = until(lambda: hadoop.api.list("Pod", "kubeyarn.io/group"))
    condition = {"type": "PodScheduled", "status": "False", "message": f"1 Insufficient {lacking}."}
    hadoop.api.patch("Pod", pod["metadata"]["name"], {"status": {"conditions": [condition]}}, "status")
    hadoop.container(pod["metadata"]["ownerReferences"][0]["name"], diagnostics=says(lacking))
    hadoop.edit_queue(warmPods={"count": 2})
    hadoop.queue(warmPods={"ready": 0, "message": says("given way")} if gives_way else {"ready": 2})
    assert before.isdisjoint(pool(hadoop)) == gives_way


@pytest.mark.parametrize(
    ("spec", "words"),
    [({"hostNetwork": True}, "is not allowed by queue"), ({"activeDeadlineSeconds": 60}, "needs a container from")],
)
def test_a_pool_that_cannot_be_says_why(hadoop, spec, words):
    hadoop.edit_queue(warmPods={"count": 1, "resources": SIZE}, submissions={"podTemplate": {"spec": spec}})
    hadoop.queue(warmPods={"ready": 0, "starting": 0, "message": says(words)})


def test_a_dead_warm_pod_is_replaced(hadoop):
    [name] = fill(hadoop, 1)
    hadoop.kubelet.runs[name].processes["agent"].kill()
    until(lambda: pool(hadoop) - {name} and name not in pool(hadoop), "its successor")
