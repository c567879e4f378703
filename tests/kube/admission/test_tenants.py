"""What one tenant might try with ids, owners and labels. e2e/test_tenant.py has what needs real pods and RBAC."""

import asyncio

from e2e.conformance.target import refused
from kubeyarn.client import Launch, Submission, YarnError
from kubeyarn.kube.client.metadata import CONTAINER_ID, WARM
from tests.harness import manifests
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.manifests import launch
from tests.harness.waiting import says, until


async def test_an_id_is_only_for_the_user_who_got_it(hadoop, target):
    staged, running = await target.yarn.new_application(), await target.submit()
    async with hadoop.client(hadoop.environment("rival", "create")) as rival:
        for identity in (staged, running):
            with refused(YarnError, saying="was not given out to"):
                await rival.submit(Submission("squatter", queue=target.queue), identity)
    await target.submit(staged, name="mine")
    assert (await target.yarn.report(staged)).name == "mine"


async def test_an_id_outlives_a_restart_but_never_serves_two_applications(hadoop, target):
    before = await target.yarn.new_application()
    await target.restart()
    for identity in (before, await target.yarn.new_application()):
        await target.yarn.submit(Submission("first", queue=target.queue), identity)
        hadoop.api.delete("YarnApplication", hadoop.resource_of(identity))
        await asyncio.to_thread(until, lambda: len(hadoop.api.within(hadoop.home).list("Secret")) == 3)
        with refused(YarnError, saying="is used up"):
            await target.yarn.submit(Submission("second", queue=target.queue), identity)


async def test_a_yarn_container_does_not_ride_on_a_submitters_acl(hadoop, target):
    hadoop.add_queue("root", acls={"submit": " "})
    hadoop.edit_queue(acls={"submit": hadoop.user_name("owner")})
    name = hadoop.resource_of(await target.submit(master=Launch("sleep 600")))
    hadoop.request("rider", "true", application=name)
    hadoop.container("rider", exitStatus=-1000, diagnostics=says(f"does not let user system:namespace:{hadoop.name}"))


def test_a_container_cannot_name_an_application_in_another_namespace_as_its_owner(site):
    other = site.api.within(f"{site.name}-other")
    site.api.create({"kind": "Namespace", "metadata": {"name": other.namespace}})
    uid = site.submit(unmanaged=True)["metadata"]["uid"]
    site.application(state="RUNNING")
    site.operator.kill()
    owner = {"apiVersion": "kubeyarn.io/v1alpha1", "kind": "YarnApplication", "name": "app", "uid": uid}
    body = manifests.container("intruder", "app", "run")
    body["metadata"]["ownerReferences"] = [owner]
    other.create(body)
    site.operator.start(f"--namespace={other.namespace}")
    until(lambda: not other.list("YarnContainer"))
    assert site.api.list("Pod") == other.list("Pod") == []


def test_a_pod_that_only_looks_warm_gets_no_container(hadoop):
    hadoop.edit_queue(warmPods={"count": 1, "resources": {"memory": "64Mi"}})
    hadoop.queue(warmPods={"ready": 1})
    [warm] = hadoop.api.list("Pod", WARM)
    metadata = {"name": "forged", "labels": warm["metadata"]["labels"]}
    hadoop.api.create({"kind": "Pod", "metadata": metadata, "spec": warm["spec"] | {"nodeName": ""}})
    hadoop.submit(protocol="Hadoop", master=launch("sleep", "600"), podTemplate=TEMPLATE)
    identity = hadoop.application(master={"containerId": bool})["master"]["containerId"]
    until(lambda: hadoop.api.get("Pod", "forged") is None)
    [pod] = until(lambda: hadoop.api.list("Pod", f"{CONTAINER_ID}={identity}"))
    assert pod["metadata"]["uid"] == warm["metadata"]["uid"]
