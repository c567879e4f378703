"""Logs from a container to the store, and from there to `yarn logs`."""

import asyncio
import base64
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from e2e.conformance.target import refused, text_of
from kubeyarn.client import Launch, Submission
from kubeyarn.core.records import logs
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.security import tokens
from tests.harness.api import Refused
from tests.harness.files import file_sizes
from tests.harness.java import java
from tests.harness.manifests import group
from tests.harness.waiting import until
from tests.harness.web_site import User

LOGS = "org.apache.hadoop.yarn.client.cli.LogsCLI"
LAST_WORDS = "trap 'echo goodbye; exit 0' TERM; echo hello; while :; do sleep 0.1; done"


def comes_to(user, application, wanted):
    until(lambda: user.logs(application) == wanted, lambda: user.logs(application))


def wait_for_output(site):
    """Waits until every pod has printed something. The list is copied, since the kubelet's thread changes it."""
    until(lambda: all(each.output() for each in list(site.kubelet.runs.values())))


def test_a_console_outlives_its_pod_however_that_goes_and_its_acls_outlive_the_application(web):
    viewer, stranger, read = User(web, "viewer"), User(web, "stranger"), []
    web.proxy.before = lambda method, path: read.append(path)
    with web.keeping_logs():
        web.submit(
            groups=[group("sh", "-c", LAST_WORDS, count=2), group("echo", "done", name="quick")],
            acls={"view": viewer.name},
        )
        identity = web.application(containers={"running": 2, "succeeded": 1})["applicationId"]
        wait_for_output(web)
        pod = web.running_pod(KUBEYARN_INDEX="0", KUBEYARN_GROUP="work")["metadata"]["name"]
        until(lambda: any(path.endswith(f"/{pod}/log") for path in read))
        web.api.delete("Pod", pod)
        web.application(containers={"running": 2, "aborted": 1})
        wait_for_output(web)
        web.api.delete("YarnApplication", "app")
        web.wait_until_empty()
        said = {(number, "console"): b"done\n" if number == 3 else b"hello\ngoodbye\n" for number in (1, 2, 3, 4)}
        comes_to(viewer, identity, said)
        refused = stranger.get(f"/ws/v1/kubeyarn/apps/{identity}/logs")
        assert (refused.status_code, "VIEW_APP" in refused.text) == (403, True)
        page = viewer.browse(f"/cluster/app/{identity}/logs").text
        assert "(deleted)" in page and "Logs of app" in page


async def test_nobody_gets_or_hides_the_logs_of_a_deleted_application_by_its_id(web):
    owner, thief = User(web, "owner", "create"), User(web, "thief", "create")
    with web.keeping_logs():
        async with web.client(owner.environment) as yarn:
            identity = await yarn.submit(Submission("job", Launch("echo secret"), queue=web.name, max_attempts=1))
            await yarn.wait(identity)
            keeping = Launch(
                f"base64 -w0 $HADOOP_TOKEN_FILE_LOCATION >{web.shared}/token; echo >>{web.shared}/token; sleep 600"
            )
            later = await yarn.submit(Submission("later", keeping, queue=web.name))
        narrow = tokens.Credentials.parse(base64.b64decode(await text_of(web.shared / "token"))).find(
            tokens.CLIENT_KIND
        )
        web.api.delete("YarnApplication", web.resource_of(identity))
        until(lambda: len(web.leftovers()) == 3)
        comes_to(owner, identity, {(1, "console"): b"secret\n"})
        as_master = {"Authorization": f"Bearer {tokens.to_text(narrow)}"}
        got = [
            owner.get(f"/ws/v1/kubeyarn/apps/{each}/logs", headers=as_master).status_code for each in (later, identity)
        ]
        assert got == [200, 403]
        web.operator.restart()
        async with web.client(thief.environment) as yarn:
            with refused(YarnError, saying="was not given out"):
                await yarn.submit(Submission("again", queue=web.name), identity)
        assert thief.get(f"/ws/v1/kubeyarn/apps/{identity}/logs").status_code == 403
        assert owner.logs(identity) == {(1, "console"): b"secret\n"}


def test_a_store_that_is_away_or_hangs_holds_up_nothing_and_catches_up(web):
    reader = User(web, "reader", "get")
    web.submit("early", groups=[group("echo", "early")])
    early = web.application("early", finalStatus="SUCCEEDED")["applicationId"]
    listed = reader.get(f"/ws/v1/kubeyarn/apps/{early}/logs").json()
    assert "does not answer" in listed["trouble"]
    assert (
        reader.get(f"/ws/v1/kubeyarn/apps/{early}/logs/{listed['files'][0]['containerId']}/console").text == "early\n"
    )
    web.operator.restart()
    with web.keeping_logs() as server:
        comes_to(reader, early, {(1, "console"): b"early\n"})
        server.send_signal(signal.SIGSTOP)
        web.submit(groups=[group("sh", "-c", LAST_WORDS)])
        identity = web.application(state="RUNNING")["applicationId"]
        wait_for_output(web)
        web.edit(kill=True)
        web.application(state="KILLED", containers={"running": 0})
        server.send_signal(signal.SIGCONT)
        comes_to(reader, identity, {(1, "console"): b"hello\ngoodbye\n"})
        assert web.metrics()["logs_lost_total",] == 0


def test_a_console_is_kept_as_it_grows_across_a_restart_and_what_was_rotated_away_meanwhile_is_marked(web):
    reader, step = User(web, "reader", "get"), web.folder / "step"
    wait = "until [ -e $0 ]; do sleep 0.05; done"
    numbers = b"".join(b"%099d\n" % each for each in range(1, 12001))
    with web.keeping_logs():
        web.submit(groups=[group("sh", "-c", f"seq -f %099.0f 12000; {wait}; echo last", str(step), count=2)])
        identity = web.application(containers={"running": 2})["applicationId"]
        until(
            lambda: (
                sum(size for path, size in file_sizes(web.store, "console*").items() if "position" not in path.name)
                == 2 * len(numbers)
            )
        )
        web.operator.kill()
        step.touch()
        rotated = web.kubelet.runs[min(web.kubelet.runs)]
        rotated.rotated_lines = 12000
        web.operator.start()
        wanted = {(1, "console"): numbers + logs.ROTATED + b"last\n", (2, "console"): numbers + b"last\n"}
        until(lambda: reader.logs(identity) == wanted)


def test_a_running_containers_console_is_shown_whole_although_the_kubelet_has_rotated_it(web):
    reader = User(web, "reader", "get")
    numbers = b"".join(b"%099d\n" % each for each in range(1, 15001))
    with web.keeping_logs():
        web.submit(groups=[group("sh", "-c", "seq -f %099.0f 15000; sleep 600")])
        base = f"/ws/v1/kubeyarn/apps/{web.application(containers={'running': 1})['applicationId']}/logs"
        [(identity, run)] = web.kubelet.runs.items()
        until(lambda: run.output().encode() == numbers)
        until(lambda: any(size > 2 for size in file_sizes(web.store, "console@position").values()))
        run.rotated_lines = 5000
        assert reader.get(f"{base}/{identity}/console").content == numbers

        error = "unable to retrieve container logs for containerd://0123456789abcdef"
        run.rotated_lines, run.stamped_lines = 0, lambda: [error.encode()]
        assert reader.get(f"{base}/{identity}/console").content.endswith(logs.end_notice(f"the kubelet says: {error}"))


def unreachable_agent(*_):
    raise YarnError("it does not answer")


async def test_a_rotated_console_is_shown_whole_although_its_agent_does_not_answer(idle_web):
    web = idle_web
    web.operator.constants["kubeyarn.web.logs.sources.Channel"] = unreachable_agent
    web.operator.start()
    reader = User(web, "reader", "get")
    with web.keeping_logs():
        async with web.targeting() as target:
            master = await target.registered()
            container = await master.run("seq -f %099.0f 15000; sleep 600")
            run = web.kubelet.runs[str(container.id)]
            until(lambda: run.output().endswith("15000\n"))
            until(lambda: any(size > 2 for size in file_sizes(web.store, "console@position").values()))
            run.rotated_lines = 5000
            base = f"/ws/v1/kubeyarn/apps/{master.id}/logs/{container.id}"
            assert "does not list its files" in reader.get(base).json()["trouble"]
            assert reader.get(f"{base}/console").content == run.output().encode()


async def test_a_process_that_ignores_term_keeps_its_files_and_a_dead_agents_are_marked(web):
    reader = User(web, "reader", "get")
    with web.keeping_logs():
        async with web.targeting() as target:
            master = await target.registered()
            stubborn = await master.run("trap '' TERM; while :; do echo x >>$LOG_DIRS/stderr; echo x; sleep 0.1; done")
            orphan = await master.run("head -c 2000000 /dev/zero >$LOG_DIRS/dump; sleep 600")
            until(lambda: file_sizes(web.store, "dump@*") and web.kubelet.runs[str(stubborn.id)].output())
            web.kubelet.runs[str(orphan.id)].processes["agent"].kill()
            await master.ending(orphan)
            await target.yarn.kill(master.id)
        until(
            lambda: {(1, "stderr"), (2, logs.UNFINISHED)} <= {*reader.logs(master.id)},
            lambda: [*reader.logs(master.id)],
        )
        assert reader.logs(master.id)[2, "dump"].endswith(b"its agent ended before it had sent all its files]\n")
        until(lambda: web.metrics()["logs_lost_total",] == 1)


async def test_a_dead_agents_files_are_marked_although_its_pod_goes_without_ever_showing_an_end(web):
    reader = User(web, "reader", "get")
    with web.keeping_logs():
        async with web.targeting() as target:
            master = await target.registered()
            container = await master.run("echo up; sleep 600")
            run = web.kubelet.runs[str(container.id)]
            until(run.output)
            web.kubelet.ignores = lambda pod: True
            run.processes["agent"].kill()
            web.api.delete("Pod", run.name, gracePeriodSeconds=0)
            with suppress(Refused):
                web.api.patch("Pod", run.name, {"metadata": {"finalizers": None}})
            until(lambda: (1, logs.UNFINISHED) in reader.logs(master.id))


@pytest.mark.long
async def test_yarn_logs_reads_running_and_ended_containers(web):
    def yarn(*arguments, user="owner", **options):
        environment = {"HADOOP_CONF_DIR": str(web.folder / user)}
        environment["HADOOP_TOKEN_FILE_LOCATION"] = str(web.folder / user / "private/token")
        return asyncio.to_thread(
            java, LOGS, "-applicationId", master.id, *arguments, environment=environment, jars="hadoop", **options
        )

    with web.keeping_logs():
        async with web.targeting() as target:
            master = await target.registered()
            first = await master.run(
                "seq 100000 >$LOG_DIRS/numbers; echo trouble >$LOG_DIRS/stderr; echo bare; sleep 600"
            )
            second = await master.run("echo killed >$LOG_DIRS/stderr; kill -KILL $PPID $$")
            await master.ending(second)
            until(lambda: "bare" in web.kubelet.runs[str(first.id)].output())
            numbers = "".join(f"{number}\n" for number in range(1, 100001))

            running = (await yarn("-log_files", "stderr,numbers")).stdout
            assert f"Container: {first.id} on {web.kubelet.node}_0" in running and "LogType:console" not in running
            assert f"LogContents:\n{numbers}\n" in running and "LogLength:8\nLogContents:\ntrouble\n" in running
            assert (await yarn("-containerId", first.id)).stdout.count("\ntrouble\n") == 1
            assert "LogContents:\nkilled\n" in (await yarn("-containerId", second.id, "-log_files", "stderr")).stdout

            await target.yarn.kill(master.id)
            ended = (await yarn()).stdout
            assert (
                all(f"LogContents:\n{each}\n" in ended for each in (numbers, "trouble\n", "killed\n"))
                and "bare\n" in ended
            )
            assert [ended.count(f"\n{line}\n") for line in ("99999", "trouble", "killed", "bare")] == [1] * 4
            refused = await yarn(user="stranger", check=False)
            assert refused.returncode and "VIEW_APP" in refused.stderr and "trouble" not in refused.stdout


def test_the_token_for_logs_opens_nothing_else_and_reaches_no_container(web):
    owner = User(web, "maker", "create")
    data = Path(owner.environment["HADOOP_TOKEN_FILE_LOCATION"]).read_bytes()
    text = tokens.to_text(tokens.Credentials.parse(data).find(tokens.LOGS_KIND))
    assert web.call("GET", "/ws/v1/cluster/info", headers={"Authorization": f"Bearer {text}"}).status_code == 401
    assert web.call("GET", f"/webhdfs/v1/?op=GETHOMEDIRECTORY&delegation={text}").ok
    assert list(tokens.Credentials.parse(data).without(*tokens.OWN_KINDS).tokens) == []
