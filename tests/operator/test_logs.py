"""Logs from a container to the store, and from there to `yarn logs`."""

import asyncio
import base64
import signal
from pathlib import Path

from conformance.target import text_of
from kubeyarn.client import Launch, Submission
from kubeyarn.hadoop import tokens
from tests.support.java import java
from tests.support.manifests import group
from tests.support.waiting import until
from tests.support.web_site import User

LOGS = "org.apache.hadoop.yarn.client.cli.LogsCLI"
LAST_WORDS = (
    "trap 'while [ -e $0 ]; do sleep 0.1; done; echo goodbye; exit 0' TERM; echo hello; while :; do sleep 0.1; done"
)


def comes_to(user, application, wanted):
    until(lambda: user.logs(application) == wanted, lambda: user.logs(application))


def test_a_console_outlives_its_pod_however_that_goes_and_its_acls_outlive_the_application(web):
    viewer, stranger, linger = User(web, "viewer"), User(web, "stranger"), web.folder / "linger"
    with web.keeping_logs():
        web.submit(
            groups=[group("sh", "-c", LAST_WORDS, str(linger), count=2), group("echo", "done", name="quick")],
            acls={"view": viewer.name},
        )
        identity = web.application(containers={"running": 2, "succeeded": 1})["applicationId"]
        until(lambda: all(each.output() for each in web.kubelet.runs.values()))
        pod = web.running_pod(KUBEYARN_INDEX="0", KUBEYARN_GROUP="work")["metadata"]["name"]
        # The operator hears of another's deletion only afterwards, so this one must still be exiting by then.
        linger.touch()
        web.proxy.before = lambda method, path: path.endswith(f"/{pod}/log") and linger.unlink(missing_ok=True)
        web.api.delete("Pod", pod)
        web.application(containers={"running": 2, "aborted": 1})
        until(lambda: all(each.output() for each in web.kubelet.runs.values()))
        web.api.delete("YarnApplication", "app")
        web.wait_until_empty()
        said = {(number, "console"): b"done\n" if number == 3 else b"hello\ngoodbye\n" for number in (1, 2, 3, 4)}
        comes_to(viewer, identity, said)
        refused = stranger.get(f"/ws/v1/kubeyarn/apps/{identity}/logs")
        assert (refused.status_code, "VIEW_APP" in refused.text) == (403, True)
        assert "(deleted)" in viewer.browse(f"/cluster/app/{identity}/logs").text


async def test_whoever_submits_under_a_deleted_id_neither_gets_its_logs_nor_hides_them(web):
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
            await yarn.submit(Submission("again", queue=web.name), identity)
        assert thief.get(f"/ws/v1/kubeyarn/apps/{identity}/logs").json()["files"] == []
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
        web.submit(groups=[group("sleep", "600")])
        web.application(state="RUNNING")
        web.edit(kill=True)
        web.application(state="KILLED", containers={"running": 0})
        server.send_signal(signal.SIGCONT)
        until(lambda: web.metrics()["logs_lost_total",] == 1)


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
            assert "LogContents:\nkilled\n" in (await yarn("-containerId", second.id, "-log_files", "stderr")).stdout

            await target.yarn.kill(master.id)
            ended = (await yarn()).stdout
            assert (
                all(f"LogContents:\n{each}\n" in ended for each in (numbers, "trouble\n", "killed\n"))
                and "bare\n" in ended
            )
            refused = await yarn(user="stranger", check=False)
            assert refused.returncode and "VIEW_APP" in refused.stderr and "trouble" not in refused.stdout


def test_the_token_for_logs_opens_nothing_else_and_reaches_no_container(web):
    owner = User(web, "maker", "create")
    data = Path(owner.environment["HADOOP_TOKEN_FILE_LOCATION"]).read_bytes()
    text = tokens.to_text(tokens.Credentials.parse(data).find(tokens.LOGS_KIND))
    assert web.call("GET", "/ws/v1/cluster/info", headers={"Authorization": f"Bearer {text}"}).status_code == 401
    assert web.call("GET", f"/webhdfs/v1/?op=GETHOMEDIRECTORY&delegation={text}").ok
    assert list(tokens.Credentials.parse(data).without(*tokens.OWN_KINDS).tokens) == []
