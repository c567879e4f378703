"""The rules for ids, and for the lifecycles of applications and attempts."""

import asyncio
import re
import secrets

from e2e.conformance.target import Target, eventually, refused, text_of
from kubeyarn.client import Access, ApplicationId, AttemptId, ContainerId, FinalStatus, Launch, Resource, YarnError
from kubeyarn.client import ApplicationState as State
from kubeyarn.hadoop import convert, errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records


async def attempts(target: Target, identity: ApplicationId) -> list[records.AttemptReport]:
    request = calls.OneApplication(application_id=convert.from_application_id(identity))
    return list((await target.yarn.channel.call(protocols.ATTEMPTS, request)).application_attempts)


async def id_1(target: Target) -> None:
    first, second = await target.yarn.new_application(), await target.yarn.new_application()
    assert first.cluster_timestamp == second.cluster_timestamp and first.sequence < second.sequence
    # The cluster's own spelling of both shows in what it gives a master, and in its errors.
    out = target.folder() / "out"
    await target.submit(first, master=Launch(f"echo $APPLICATION_WEB_PROXY_BASE >{out}"), max_attempts=1)
    assert await text_of(out) == f"/proxy/application_{first.cluster_timestamp}_{first.sequence:04d}"
    unknown = calls.OneAttempt(application_attempt_id=convert.from_attempt_id(AttemptId(first, 1234567)))
    with refused(errors.ApplicationAttemptNotFound, saying=f"_{first.sequence:04d}_1234567"):
        await target.yarn.channel.call(protocols.ATTEMPT, unknown)


async def id_2(target: Target) -> None:
    master, out = await target.registered(), target.folder() / "out"
    container = await master.run(f"echo $CONTAINER_ID >{out}")
    text = await text_of(out)
    assert re.fullmatch(r"container_(e\d{2,}_)?\d+_\d{4,}_01_\d{6}", text), text
    assert ContainerId.parse(text) == container.id and ("_e" in text) == (container.id.epoch > 0)


async def app_1(target: Target) -> None:
    """Every state that is seen comes in order, and each filter of the list finds the application by it."""
    tag, yarn = secrets.token_hex(4), target.yarn
    master = await target.unmanaged(tags=[f"Tag-{tag}"], type="Mixed", name=tag)
    assert (await master.report(lambda _: True)).state is State.ACCEPTED
    await master.register()
    await master.reaches(State.RUNNING)
    assert [each.id for each in await yarn.applications(tags=[f"tag-{tag}"], states=[State.RUNNING])] == [master.id]
    await master.finish()
    report = await master.reaches(State.FINISHED)
    began, ended = report.message.start_time, report.message.finish_time
    assert list(report.message.application_tags) == [f"tag-{tag}"] and 0 < began <= ended
    wanted = calls.ApplicationsRequest
    for finds, misses in (
        (wanted(application_types=["mIXED"]), wanted(application_types=["other"])),
        (wanted(application_states=["APPLICATION_FINISHED"]), wanted(application_states=["APPLICATION_RUNNING"])),
        (wanted(users=[report.user]), wanted(users=["nobody"])),
        (wanted(queues=[target.queue]), wanted(queues=["other"])),
        (wanted(start_begin=began, start_end=began), wanted(start_begin=began + 1, start_end=began + 10**6)),
        (wanted(finish_begin=ended, finish_end=ended), wanted(finish_begin=1, finish_end=ended - 1)),
        (wanted(application_tags=["other", f"tag-{tag}"]), wanted(application_tags=["other"])),
        (wanted(limit=1), wanted(limit=0)),
    ):
        for request, count in ((finds, 1), (misses, 0)):
            request.name = tag
            assert len((await yarn.channel.call(protocols.APPLICATIONS, request)).applications) == count, request


async def app_2(target: Target) -> None:
    master = await target.managed(max_attempts=2)
    assert (await master.report(lambda _: True)).state is State.ACCEPTED
    await master.register()
    report = (await master.reaches(State.RUNNING)).message
    assert (report.host, report.rpc_port) == ("master.example", 7077)
    assert report.original_tracking_url == "master.example:4040"
    master.exit(1)
    await master.successor()
    assert (await master.report(lambda _: True)).state is State.ACCEPTED


async def app_3(target: Target) -> None:
    master = await target.managed(max_attempts=2)
    await master.register()
    assert (await master.reaches(State.RUNNING)).final_status is FinalStatus.UNDEFINED
    await eventually(lambda: master.finish(FinalStatus.FAILED))
    master.exit(1)
    await master.attempt_reaches(records.ATTEMPT_FINISHED)
    report = await master.reaches(State.FINISHED)
    assert (report.final_status, report.attempt.number) == (FinalStatus.FAILED, 1)


async def app_4(target: Target) -> None:
    yarn = target.yarn
    identity = await target.submit(name="first", type="x" * 30)
    await target.submit(identity, name="second")
    report = await yarn.report(identity)
    assert (report.name, report.message.application_type) == ("first", "x" * 20)
    bare = records.SubmissionContext(
        application_id=convert.from_application_id(identity := await yarn.new_application()),
        am_container_spec=records.LaunchContext(),
        unmanaged_am=True,
    )
    await yarn.channel.call(protocols.SUBMIT, calls.SubmitRequest(application_submission_context=bare))
    target.submitted.append(identity)
    report = await yarn.report(identity)
    assert (report.queue.removeprefix("root."), report.name, report.message.application_type) == (
        "default",
        "N/A",
        "YARN",
    )


async def app_5(target: Target) -> None:
    with refused(errors.InvalidResourceRequest):
        await target.submit(master=Launch("true"), resource=Resource(memory=10**8, vcores=1))
    identity = await target.submit(master=Launch("true"), queue="nowhere")
    report = await target.yarn.wait(identity)
    assert report.state is State.FAILED and "nowhere" in report.diagnostics
    assert await attempts(target, identity) == []


async def app_6(target: Target) -> None:
    master = await target.managed(max_attempts=1)
    await master.register()
    running = await master.attempt_reaches(records.ATTEMPT_RUNNING)
    assert convert.container_id(running.am_container_id).number == 1 and running.start_time > 0
    master.exit(0)
    assert (await master.attempt_reaches(records.ATTEMPT_FAILED)).finish_time >= running.start_time
    assert (await master.reaches(State.FAILED)).final_status is FinalStatus.FAILED


async def app_7(target: Target) -> None:
    """Both clusters have a default of 2 and a limit of 3."""
    unset, high = [await target.submit(master=Launch("exit 1"), max_attempts=each) for each in (None, 9)]
    for identity, count in ((unset, 2), (high, 3)):
        assert (await target.yarn.wait(identity)).state is State.FAILED
        states = [each.yarn_application_attempt_state for each in await attempts(target, identity)]
        assert states == [records.ATTEMPT_FAILED] * count, states


async def app_8(target: Target) -> None:
    """A master that releases its own container ends as ABORTED."""
    for limit, last in ((1, 1), (2, 3)):
        master = await target.managed(max_attempts=limit)
        await master.register()
        await master.allocate(release=list(await master.live()))
        while master.attempt.number < last:
            master = await master.successor()
            master.exit(1)
        assert (await master.reaches(State.FAILED)).attempt.number == last


async def app_9(target: Target) -> None:
    master = await target.managed(max_attempts=2, failure_validity=1)
    for _ in range(2):
        await asyncio.sleep(1.5)  # This outlasts the interval, so the earlier failure no longer counts.
        master.exit(1)
        master = await master.successor()
    assert (await master.report(lambda _: True)).attempt.number == 3


async def app_10(target: Target) -> None:
    with refused(errors.ApplicationNotFound):
        await target.yarn.kill(await target.yarn.new_application())
    master = await target.managed(max_attempts=2)
    await target.yarn.kill(master.id, "no longer needed")
    report = await target.yarn.report(master.id)
    assert (report.state, report.final_status, report.attempt.number) == (State.KILLED, FinalStatus.KILLED, 1)
    assert "no longer needed" in report.diagnostics
    finished = await target.registered()
    await finished.finish()
    await finished.reaches(State.FINISHED)
    await target.yarn.kill(finished.id)
    assert (await target.yarn.report(finished.id)).final_status is FinalStatus.SUCCEEDED


async def app_11(target: Target) -> None:
    unlimited = await target.yarn.report(await target.submit())
    [timeout] = unlimited.message.app_timeouts
    assert (timeout.application_timeout.expire_time, timeout.application_timeout.remaining_time) == ("UNLIMITED", -1)
    report = await target.yarn.wait(await target.submit(lifetime=3))
    assert report.state is State.KILLED and "lifetime" in report.diagnostics.lower()
    assert re.fullmatch(r"[-0-9]+T[:.0-9]+[-+]\d{4}", report.message.app_timeouts[0].application_timeout.expire_time)


async def app_12(target: Target) -> None:
    master = await target.unmanaged(max_attempts=2)
    await master.attempt_reaches(records.ATTEMPT_LAUNCHED)
    await master.register()
    assert await master.live() == {} and (await master.reaches(State.RUNNING)).message.unmanaged_application
    assert await master.finish()
    failed = await target.registered(max_attempts=2)
    request = calls.OneAttempt(application_attempt_id=convert.from_attempt_id(failed.attempt))
    await target.yarn.channel.call(protocols.FAIL_ATTEMPT, request)
    assert (await failed.reaches(State.FAILED)).attempt.number == 1


async def app_13(target: Target) -> None:
    stranger, name = target.stranger, target.stranger_name
    closed = await target.registered()
    viewable = await target.registered(acls={Access.VIEW: f"someone,{name} some-group"})
    killable = await target.registered(acls={Access.MODIFY: "*"})
    for master, host in ((closed, "N/A"), (viewable, "master.example")):
        await master.reaches(State.RUNNING)
        assert (await stranger.report(master.id)).message.host == host
        with refused(YarnError, saying="MODIFY_APP"):
            await stranger.kill(master.id)
    listed = await stranger.channel.call(protocols.APPLICATIONS, calls.ApplicationsRequest(scope="SCOPE_VIEWABLE"))
    seen = {convert.application_id(each.application_id) for each in listed.applications}
    assert viewable.id in seen and closed.id not in seen
    assert not (
        await stranger.channel.call(protocols.APPLICATIONS, calls.ApplicationsRequest(scope="SCOPE_OWN"))
    ).applications
    await stranger.kill(killable.id)
    await killable.reaches(State.KILLED)
