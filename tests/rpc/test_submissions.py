"""What is submitted over RPC, as Kubernetes then shows it."""

import asyncio
import signal
import subprocess
import sys

import pytest

from e2e.conformance.target import ask, eventually, refused
from kubeyarn.client import ApplicationId, ApplicationState, Launch, LocalResource, Resource, Submission, YarnError
from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.kube.controllers.applications.submissions import SUBMITTED
from tests.harness.checkout import ROOT
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.manifests import launch, resource
from tests.harness.waiting import PATIENCE, says, until


async def submit(target, change):
    context = Submission("job", Launch("sleep 600"), queue=target.queue).to_message(await target.yarn.new_application())
    change(context)
    await target.yarn.channel.call(protocols.SUBMIT, calls.SubmitRequest(application_submission_context=context))
    return ApplicationId(context.application_id.cluster_timestamp, context.application_id.id)


async def test_a_submission_is_a_yarnapplication_like_any_other(hadoop, target):
    master = await target.managed(name="<b>é\n$(x)", queue=f"root.{target.queue}", lifetime=3600, keep_containers=True)
    await master.register()
    worker = await master.run("echo shown >'<LOG_DIR>/stdout'; sleep 600")
    name = hadoop.resource_of(master.id)
    await master.allocate(ask(3, Resource(memory=8000, vcores=1), priority=-1), progress=0.25)
    wanted = {"host": "master.example", "port": 7077}
    hadoop.application(
        name, state="RUNNING", user=hadoop.user_name("owner"), progress=0.25, master=wanted, containers={"pending": 2}
    )
    spec = hadoop.api.get("YarnApplication", name)["spec"]
    assert (spec["protocol"], spec["applicationName"], spec["ttlAfterFinished"]) == ("Hadoop", "<b>é\n$(x)", 86400)
    [body] = hadoop.api.list("YarnContainer", f"kubeyarn.io/container-id={worker.id}")
    assert (body["spec"]["resources"]["memory"], body["status"]["charged"]["memory"]) == ("64Mi", "160Mi")
    until(lambda: hadoop.kubelet.runs[str(worker.id)].output() == "shown\n")

    hadoop.edit(body["metadata"]["name"], "YarnContainer", stop=True)
    assert (await master.ending(worker)).exit_status == -105
    master.exit(3)
    await master.successor()
    hadoop.edit(name, kill=True)
    before = await master.reaches(ApplicationState.KILLED), await master.attempt_report()
    await target.restart()
    after = await master.reaches(ApplicationState.KILLED), await master.attempt_report()
    assert before[0] == after[0] and "exit status 3" in after[1].diagnostics
    assert (before[1].am_container_id, before[1].host) == (after[1].am_container_id, after[1].host)
    hadoop.api.delete("YarnApplication", name)
    hadoop.wait_until_empty()
    with refused(errors.ApplicationNotFound):
        await target.yarn.report(master.id)


async def test_what_is_not_supported_or_is_too_large_fails_the_call_and_stores_nothing(hadoop, target):
    def resource(link):
        return lambda context: context.am_container_spec.local_resources[link].CopyFrom(
            LocalResource("file:///a").to_message()
        )

    for change, words in (
        (lambda context: context.application_tags.extend("abcdefghijk"), "at most 10 tags"),
        (lambda context: context.application_tags.append("é"), "printable ASCII"),
        (lambda context: context.reservation_id.SetInParent(), "reservations"),
        (lambda context: setattr(context, "node_label_expression", "gpu"), "no node has the label"),
        (lambda context: context.ClearField("resource"), "needs a size"),
        (lambda context: context.resource.resource_value_map.add(key="example.com/gpu", value=1), "at most 0 example"),
        (lambda context: setattr(context.application_id, "id", 9999), "was not given out"),
        (lambda context: context.am_container_spec.command.append("x" * 2**20), "larger than 900 KiB"),
        (lambda context: setattr(context.am_container_spec, "tokens", b"junk"), "token file"),
        (lambda context: context.am_container_spec.environment.update({"A;B": ""}), "shell variable"),
        (resource("../up"), "inside the working directory"),
        (resource("/top"), "inside the working directory"),
    ):
        with pytest.raises(YarnError, match=words):
            await submit(target, change)
    assert hadoop.leftovers() == []

    report = await target.yarn.wait(await submit(target, lambda context: setattr(context, "queue", "Not A Name")))
    assert report.state is ApplicationState.FAILED and "'Not A Name'" in report.diagnostics
    tagged = await target.yarn.report(await submit(target, lambda context: context.application_tags.extend(["A", "a"])))
    assert list(tagged.message.application_tags) == ["a"]


async def test_an_ask_that_cannot_be_honoured_is_refused_and_a_preference_is_not(target):
    master = await target.registered()

    def row(**fields):
        (changed := ask(1)).MergeFrom(records.Ask(**fields))
        return changed

    for fields, error in (
        ({"ask": [row(node_label_expression="gpu")]}, errors.InvalidLabelResourceRequest),
        ({"ask": [row(num_containers=-1)]}, errors.InvalidResourceRequest),
        ({"ask": [ask(1, request_id=number) for number in range(2001)]}, errors.InvalidResourceRequest),
        ({"ask": [row(resource_name="host")] * 10_001}, errors.InvalidResourceRequest),
        ({"ask": [ask(1, Resource(memory=64 + more)) for more in range(101)]}, errors.InvalidResourceRequest),
        ({"release": [{}] * 10_001}, errors.InvalidResourceRequest),
        ({"blacklist_request": {"blacklist_additions": ["*"]}}, errors.InvalidResourceBlacklistRequest),
        ({"blacklist_request": {"blacklist_additions": map(str, range(2001))}}, errors.InvalidResourceBlacklistRequest),
        ({"scheduling_requests": [{}]}, errors.InvalidResourceRequest),
    ):
        with refused(error):
            await master.channel.call(protocols.ALLOCATE, calls.AllocateRequest(**fields))
    await master.allocate(row(resource_name="some-host"), row(resource_name="/default-rack"), ask(1))
    await master.settle()
    [container] = master.granted
    update = calls.ContainerUpdate(
        container_version=0, container_id=container.message.id, update_type="TYPE_DEMOTE_EXECUTION_TYPE"
    )
    answer = await master.channel.call(
        protocols.ALLOCATE, calls.AllocateRequest(response_id=master.response_id, update_requests=[update])
    )
    assert "NOT_SUPPORTED" in answer.update_errors[0].reason


@pytest.mark.parametrize("after", ["/yarnapplications", "/secrets", "/status"])
async def test_a_submission_that_a_crash_cuts_short_is_sent_again_and_runs_once(hadoop, target, after):
    def dies(method, path):
        if not path.endswith(after) or "yarnqueues" in path:
            return False
        hadoop.proxy.after_write = lambda method, path: False
        hadoop.operator.process.kill()
        hadoop.proxy.cut()
        return True

    hadoop.proxy.after_write = dies
    submitting = asyncio.create_task(target.managed())
    await asyncio.to_thread(hadoop.operator.wait)
    await target.restart()
    master = await submitting
    [body] = hadoop.api.list("YarnApplication")
    assert (body["status"]["applicationId"], body["status"]["user"]) == (str(master.id), hadoop.user_name("owner"))
    assert len(hadoop.kubelet.runs) == 1


async def test_a_submission_whose_operator_wakes_without_its_lease_goes_on_to_the_next(hadoop, target):
    def freeze(method, path):
        if path.endswith("/yarnapplications"):
            hadoop.proxy.after_write = lambda method, path: False
            hadoop.operator.signal(signal.SIGSTOP)

    await asyncio.to_thread(hadoop.operator.restart, leaseSeconds=3)
    hadoop.proxy.after_write = freeze
    submitting = asyncio.create_task(target.submit())
    await asyncio.to_thread(until, lambda: hadoop.api.list("YarnApplication"))
    await asyncio.sleep(3)
    hadoop.operator.signal(signal.SIGCONT)
    assert await asyncio.to_thread(hadoop.operator.wait) == 1
    await asyncio.to_thread(hadoop.operator.start, leaseSeconds=15)
    assert (await target.yarn.report(await submitting)).state == "ACCEPTED"
    assert len(hadoop.api.list("YarnApplication")) == 1


async def test_a_first_try_is_replaced_if_its_secret_comes_only_after_its_refusal(hadoop, target):
    home, late = hadoop.api.within(hadoop.home), []

    def before(method, path):
        """Tries fail until one is refused. Its Secret is there by the time that the next one checks."""
        if "/secrets" not in path or late:
            return None
        for body in hadoop.api.list("YarnApplication"):
            if "status" in body:
                late.append(name := f"submission-{body['metadata']['uid']}")
                home.create({"kind": "Secret", "metadata": {"name": name}, "data": {"submission": "EgF1"}})
        return method == "POST" and 500

    hadoop.proxy.before = before
    identity = await asyncio.wait_for(target.submit(), PATIENCE)
    assert (await target.yarn.report(identity)).state == "ACCEPTED"
    until(lambda: not home.get("Secret", late[0]))


async def test_secrets_that_come_after_a_refusal_or_a_deletion_are_swept_and_no_other(hadoop, target):
    await asyncio.to_thread(hadoop.operator.restart, resyncSeconds=1)
    home, spec = hadoop.api.within(hadoop.home), {"protocol": "Hadoop", "unmanaged": True}
    live = hadoop.api.get("YarnApplication", hadoop.resource_of(await target.submit()))
    before = sorted(each["metadata"]["name"] for each in home.list("Secret"))
    assert f"submission-{live['metadata']['uid']}" in before
    held = hadoop.api.create(resource("YarnApplication", "held", spec, finalizers=["example.com/hold"]))
    hadoop.api.delete("YarnApplication", "held")
    refused = hadoop.api.create(resource("YarnApplication", "app", spec, annotations={SUBMITTED: "true"}))
    hadoop.application(state="FAILED", diagnostics=says("no submission stands behind it"))
    for uid in (refused["metadata"]["uid"], held["metadata"]["uid"], "of-a-deleted-application"):
        metadata = {"name": f"submission-{uid}", "labels": {"kubeyarn.io/namespace": hadoop.name}}
        home.create({"kind": "Secret", "metadata": metadata})
    until(lambda: sorted(each["metadata"]["name"] for each in home.list("Secret")) == before)


async def test_a_master_is_told_of_nodes_that_change(hadoop, target):
    master = await target.registered()
    container = await master.run()
    hadoop.api.patch("Node", hadoop.kubelet.node, {"spec": {"unschedulable": True}})

    async def updated():
        answer = await master.allocate()
        return answer.updated_nodes and answer

    answer = await eventually(updated)
    reported = [(each.node_id.host, each.node_update_type) for each in answer.updated_nodes]
    draining = records.NodeReport.UPDATE_DECOMMISSIONING
    assert reported == [(hadoop.kubelet.node, draining), (container.node.host, draining)]
    assert answer.num_cluster_nodes == 0 and not (await master.allocate()).updated_nodes


def test_an_applied_hadoop_master_gets_its_arguments_as_written(hadoop):
    words = ["$HOME", "{{x}}", "<LOG_DIR>", 'a "b" `c`', "$(NAME) $$"]
    master = launch("printf", "%s\n", *words)
    hadoop.submit(protocol="Hadoop", master=master, podTemplate=TEMPLATE, maxAttempts=1)
    hadoop.application(state="FAILED", diagnostics=says("exit status 0 before it unregistered"))
    [run] = hadoop.kubelet.runs.values()
    assert run.output().splitlines() == words

    hadoop.submit(
        "nosy", protocol="Hadoop", master=master, podTemplate={"spec": {"volumes": [{"name": "kubeyarn-token"}]}}
    )
    hadoop.application("nosy", state="FAILED", diagnostics=says("kubeyarn-"))


def test_without_rpc_a_hadoop_application_is_refused(site):
    site.submit(protocol="Hadoop", unmanaged=True)
    site.application(state="FAILED", diagnostics=says("--rpc-host"))


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        (["echo 'it works' \"$CONTAINER_ID\""], "FINISHED SUCCEEDED"),
        (["--memory=9000", "true"], "FINISHED FAILED 9000 MiB is more than the maximum of 8192 MiB"),
        (["echo broken >&2; exit 3"], "broken"),
    ],
)
def test_the_example_master(hadoop, arguments, result):
    command = [sys.executable, ROOT / "examples/shell/submit.py", f"--queue={hadoop.name}", *arguments]
    ran = subprocess.run(
        command, env=hadoop.environment("owner", "create"), capture_output=True, text=True, timeout=120, check=False
    )
    assert result in ran.stdout and ran.returncode == ("SUCCEEDED" not in result), ran.stdout + ran.stderr
    if not ran.returncode:
        [_, *workers] = hadoop.kubelet.runs
        assert [hadoop.kubelet.runs[each].output() for each in workers] == [f"it works {each}\n" for each in workers]


async def test_a_state_that_no_node_can_have_is_a_yarn_error(target):
    with refused(YarnError, saying="'NEW' is not a state of a node"):
        await target.yarn.nodes(["RUNNING", "NEW"])


async def test_a_submission_gets_through_when_the_removal_of_its_first_try_is_never_answered(hadoop, target):
    refusals = iter([500])

    def before(method, path):
        if method == "DELETE":  # The watch must not report the deletion either.
            hadoop.proxy.mutes = lambda path: path.endswith("yarnapplications")
        return method == "POST" and path.endswith("/secrets") and next(refusals, None)

    hadoop.proxy.before, hadoop.proxy.after_write = before, lambda method, path: method == "DELETE"
    assert (await target.yarn.report(await target.submit())).state == "ACCEPTED"
