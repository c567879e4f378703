"""The agent's container and the real wrapper, with no operator."""

import asyncio
import contextlib
import itertools
import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from e2e.conformance.target import eventually, text_of
from kubeyarn.agent.container import Place
from kubeyarn.agent.pod import Pod
from kubeyarn.agent.service import STOPPED, Keys, NodeService
from kubeyarn.agent.wrapper import Wrapper
from kubeyarn.client import LocalResource
from kubeyarn.core.records.endings import NOTE_PREFIX, OUTLIVED_PREFIX
from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.own_pb2 import Assignment, Key
from kubeyarn.hadoop.security import tokens
from tests.harness.kubelets.processes import adopt_orphans
from tests.harness.waiting import until

ID = "container_e02_1350670447861_0003_01_000002"
NEXT = ID[:-1] + "3"
CREDENTIALS = tokens.Credentials(secrets={b"a key": b"a secret"})


class Story:
    """An agent's pod and its `main`, with the steps that a test takes them through."""

    def __init__(self, folder, pod, main):
        self.folder, self.pod, self.main = folder, pod, main

    @property
    def container(self):
        return self.pod.container

    def assign(self, identity, **fields):
        fields = {"stop_grace_seconds": 20} | fields
        container_id = convert.from_container_id(ContainerId.parse(identity))
        self.pod.assign(Assignment(container_id=container_id, user="a:b c'$(d)", **fields))

    def start(self, *command, resources=None, **environment):
        given = {"command": command, "environment": environment, "local_resources": resources}
        self.container.start(records.LaunchContext(**given, tokens=bytes(CREDENTIALS)))

    async def running(self, script):
        (self.folder / "script").write_text(f"{script}\n".replace("READY", f"echo >{self.folder}/ready"))
        self.start("exec bash", str(self.folder / "script"), OWN="own")
        await eventually(lambda: asyncio.to_thread((self.folder / "ready").exists))

    async def outlived(self):
        """Waits until the pod is idle, and gives the container's ending."""
        await asyncio.to_thread(until, lambda: self.container.is_outlived)
        return self.container.ending

    async def end(self):
        """The exit code, the note and the output, as the pod would show them."""
        output, _ = await self.main.communicate()
        await self.pod.finish()
        return self.main.returncode, (self.folder / "message").read_text().strip(), output.decode()


@contextlib.asynccontextmanager
async def pod_story(tmp_path, **assigned):
    (control := tmp_path / "control").mkdir()
    (tmp_path / "message").touch()
    wrapper = Wrapper(control)
    main = await asyncio.create_subprocess_exec(
        *("bash", control / "wrapper", control, tmp_path / "message"),
        env={"PATH": os.environ["PATH"], "FROM_IMAGE": "image"},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        preexec_fn=adopt_orphans,
    )
    await wrapper.arrival()
    place = Place("10.0.0.7", "10.0.0.7", NodeId("10.0.0.7", 8041), tmp_path / "data", tmp_path)
    story = Story(tmp_path, Pod(place, wrapper, lambda: None), main)
    story.assign(ID, **assigned)
    yield story
    with contextlib.suppress(ProcessLookupError):
        main.terminate()
    await story.pod.finish()
    await main.wait()


@pytest.fixture
async def story(tmp_path):
    async with pod_story(tmp_path) as story:
        yield story


async def test_the_environment_and_the_layout_are_yarns(story):
    theirs = {
        "A": "$B<CPS>{{PWD}}",
        "B": "${C}/b",
        "C": "$FROM_IMAGE",
        "NM_HOST": "x",
        "SPARK_LOCAL_IP": "the master's",
    }
    story.start("env", "><LOG_DIR>/stdout;", "echo TOKENS=\\$(tail -c 8 $HADOOP_TOKEN_FILE_LOCATION)", **theirs)
    code, _, output = await story.end()
    seen = dict(line.split("=", 1) for line in output.splitlines())
    local = f"{story.folder}/data/local/usercache/a_b_c___d_/appcache/application_1350670447861_0003"
    expected = {
        "A": f"image/b:{local}/{ID}",
        "CONTAINER_ID": ID,
        "PWD": f"{local}/{ID}",
        "LOCAL_DIRS": local,
        "LOG_DIRS": f"{story.folder}/data/logs/application_1350670447861_0003/{ID}",
        "NM_HOST": "10.0.0.7",
        "NM_PORT": "8041",
        "MALLOC_ARENA_MAX": "4",
        "SPARK_LOCAL_IP": "10.0.0.7",
        "USER": "a:b c'$(d)",
        "TOKENS": "a secret",
    }
    assert code == 0
    assert seen.items() >= expected.items()
    assert Path(seen["HADOOP_CONF_DIR"], "yarn-site.xml").is_file()  # noqa: ASYNC240


async def test_every_log_file_is_shown_once_to_its_last_line_and_stays_a_file(story):
    (story.folder / "secret").write_text("secret\n")
    await story.running(
        f"""cd $LOG_DIRS; ln -s {story.folder}/secret link; mkfifo fifo; printf 'dump\\0\\n' >heap.hprof
        seq 20000 >syslog; READY; sleep 0.3; mv syslog syslog.1; echo rotated >syslog
        test -f syslog && printf 'no newline' >stderr; exit 4"""
    )
    code, note, output = await story.end()
    assert (code, note) == (4, "")
    assert sorted(output.splitlines()) == sorted([*map(str, range(1, 20001)), "rotated", "no newline"])


async def test_a_stop_lets_the_whole_group_clean_up(story):
    await story.running("(trap 'sleep 0.2; echo cleaned; exit' TERM; READY; while :; do sleep 0.05; done 2>&-) & wait")
    story.container.stop(STOPPED)
    assert await story.end() == (143, f"{NOTE_PREFIX} -105 {STOPPED.diagnostics}", "cleaned\n")
    assert story.container.ending == STOPPED


async def test_a_process_that_ignores_term_is_killed(story):
    story.assign(ID, stop_grace_seconds=1)
    await story.running("trap '' TERM; READY; sleep 600")
    story.container.stop(STOPPED)
    assert (await story.end())[0] == 137


async def test_a_term_from_kubernetes_reaches_the_process_and_leaves_an_empty_note(story):
    await story.running("trap 'echo bye >$LOG_DIRS/stdout; exit 0' TERM; (READY; exec sleep 600) & wait")
    story.main.send_signal(signal.SIGTERM)
    assert await story.end() == (0, NOTE_PREFIX, "bye\n")


async def test_a_thread_dump_signal_does_not_end_the_container(story):
    await story.running(f"trap 'echo dumped >{story.folder}/dump' QUIT; READY; while :; do read -t 0.05 <><(:); done")
    story.container.signal(records.SIGNAL_OUTPUT_THREAD_DUMP)
    assert await text_of(story.folder / "dump") == "dumped"
    story.container.signal(records.SIGNAL_GRACEFUL_SHUTDOWN)
    assert (await story.end())[:2] == (143, "")


async def test_a_path_without_bash_does_not_keep_the_command_from_running(story):
    story.start("echo $PATH", PATH="/opt/conda/bin")
    assert await story.end() == (0, "", "/opt/conda/bin\n")


async def test_a_termination_message_of_its_own_does_not_keep_a_container_waiting_for_its_children(story):
    await story.running(f"echo mine >{story.folder}/message; sleep 600 & READY")
    assert await story.end() == (0, "mine", "")


async def test_a_termination_message_of_its_own_does_not_hide_a_stop(story):
    await story.running(f"echo mine >{story.folder}/message; READY; sleep 600")
    story.container.stop(STOPPED)
    assert (await story.end())[1].startswith(f"{NOTE_PREFIX} -105")


async def test_cont_3_an_expired_container_token_fails_its_own_start_and_not_the_batch(story):
    keys, identity = Keys(), story.container.assignment.container_id
    keys.learn(1, [Key(id=7, secret=b"container")], [Key(id=7, secret=b"node")])
    service, request = NodeService(keys), calls.StartRequest()
    service.pod = story.pod
    for expiry in (1, 2**50):
        said = records.ContainerIdentifier(container_id=identity, master_key_id=7, expiry_time_stamp=expiry)
        start = request.start_container_request.add(container_token=tokens.issue("", b"container", said))
        start.container_launch_context.command.append(f"echo {expiry}")
    token = tokens.issue("", b"node", records.NodeIdentifier(app_attempt_id=identity.app_attempt_id, key_id=7))
    async with service.server.listening("127.0.0.1", 0) as port, Channel(("127.0.0.1", port), token) as channel:
        answer = await channel.call(protocols.START, request)
    [failure] = answer.failed_requests
    assert "has expired" in failure.exception.message and list(answer.succeeded_requests) == [identity]
    assert await story.end() == (0, "", f"{2**50}\n")


@pytest.fixture
async def reusable(tmp_path):
    async with pod_story(tmp_path, is_reusable=True) as story:
        yield story


async def test_the_next_container_finds_no_process_file_token_or_variable_of_the_last(reusable):
    story, seen = reusable, reusable.folder / "seen"
    await story.running(
        f"""setsid bash -c 'trap "" TERM; (sleep 600 & echo $! >{story.folder}/daemon) & wait' & wait
        mkdir -p locked/inner; chmod 0 locked; touch $LOCAL_DIRS/.hidden $LOG_DIRS/stdout; printf last; READY; exit 7"""
    )
    assert (await story.outlived()).exit_status == 7
    assert not Path("/proc", (story.folder / "daemon").read_text().strip()).exists()  # noqa: ASYNC240
    assert [each.name for each in (story.folder / "data").rglob("*")] == ["local"]
    assert {each.name for each in (story.folder / "control").iterdir()} == {"commands", "events", "output", "wrapper"}
    story.assign(NEXT, is_reusable=True)
    story.start(f"env >{seen}; echo next")
    assert (await story.outlived()).exit_status == 0
    assert NEXT in seen.read_text() and ID not in seen.read_text() and "OWN" not in seen.read_text()
    story.pod.retire()
    console = f"lastkubeyarn: {ID} has ended, and {NEXT} starts\nnext\n"
    assert await story.end() == (0, f"{OUTLIVED_PREFIX} {NEXT} 0", console)


async def test_the_kill_that_follows_a_stop_does_not_reach_the_next_container(reusable):
    reusable.assign(ID, is_reusable=True, stop_grace_seconds=1)
    await reusable.running("READY; sleep 600")
    reusable.container.stop(STOPPED)
    assert await reusable.outlived() == STOPPED
    assert (reusable.folder / "message").read_text().endswith(f"{STOPPED.diagnostics}\n{OUTLIVED_PREFIX} {ID} 143\n")
    reusable.assign(NEXT, is_reusable=True)
    reusable.start("sleep 1.5")
    assert (await reusable.outlived()).exit_status == 0


async def test_a_container_that_never_starts_leaves_the_pod_to_the_next(reusable):
    reusable.start("true", resources={"lost": LocalResource("file:///lost").to_message()})
    assert "lost" in (await reusable.outlived()).diagnostics
    reusable.assign(NEXT, is_reusable=True)
    reusable.start("exit 5")
    assert (await reusable.outlived()).exit_status == 5


@pytest.mark.parametrize("doubt", ["kill -TERM $PPID; sleep 600", "echo mine >FOLDER/message"])
async def test_a_pod_that_kubernetes_stops_or_that_has_a_message_of_its_own_ends_with_its_container(reusable, doubt):
    reusable.start(doubt.replace("FOLDER", str(reusable.folder)).replace("$", "\\$"))
    _, message, _ = await reusable.end()
    assert OUTLIVED_PREFIX not in message and not reusable.container.is_outlived


async def test_a_file_is_fetched_once_for_the_pod_and_goes_when_unused_files_take_too_much(reusable):
    story, numbers = reusable, itertools.count(3)

    async def run(*names):
        story.start(f"cat {' '.join(names)}", resources={name: resources[name] for name in names})
        assert (await story.outlived()).exit_status == 0
        story.assign(f"{ID[:-1]}{next(numbers)}", is_reusable=True, cache_bytes=1500)
        return sorted(each.name for each in (story.folder / "data/local/filecache").glob("*/*"))

    resources = {}
    for name in "abc":
        (story.folder / name).write_text(name * 1000)
        resources[name] = replace(LocalResource.of(story.folder / name), url=f"file:///{name}").to_message()
    assert await run("a", "b") == ["a", "b"]
    (story.folder / "b").unlink()
    assert await run("c") == ["b", "c"]
    assert await run("b") == ["b", "c"]
    next((story.folder / "data/local/filecache").glob("*/c")).unlink()
    assert await run("c") == ["b", "c"]
    story.start("chmod u+w c; echo more >>c", resources={"c": resources["c"]})
    assert (await story.outlived()).exit_status == 0
    story.assign(f"{ID[:-1]}{next(numbers)}", is_reusable=True)
    await run("c")
    assert next((story.folder / "data/local/filecache").glob("*/c")).read_text() == "c" * 1000
