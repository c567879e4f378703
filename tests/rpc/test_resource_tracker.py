"""The agents' channel. Where the test is the agent, the pod runs only its `main`."""

import asyncio
import signal
import ssl
from pathlib import Path

import pytest

from e2e.conformance.target import ask, eventually, refused
from kubeyarn.client import ContainerState, ExitStatus, Launch
from kubeyarn.core.records.responses import Responses
from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import own_pb2 as own
from kubeyarn.hadoop.proto import records_pb2 as records
from tests.harness.waiting import PATIENCE, until

QUICK_ROLL = {"keyRollSeconds": 2}
RUNNING = own.NodeStatus(stage=own.NodeStatus.STAGE_RUNNING)


class Agent:
    """Makes an agent's calls by hand, for a pod whose own agent is not started."""

    def __init__(self, site, run, master):
        self.run, self.master = run, master
        variables = {each["name"]: each.get("value") for each in run.pod["spec"]["containers"][1]["env"]}
        tls = ssl.create_default_context(cadata=variables["KUBEYARN_AUTHORITY"])
        self.channel = Channel(("127.0.0.1", site.ports["tracker"]), "agent", patience=30, tls=tls)
        self.session_token = b""

    async def register(self, **fields):
        fields = {
            "version": protocols.AGENT_VERSION,
            "pod_token": self.run.token(),
            "node_id": {"host": self.run.ip, "port": 1},
        } | fields
        answer = await self.channel.call(protocols.AGENT_REGISTER, own.AgentRegisterRequest(**fields))
        self.session_token = answer.session_token
        return answer

    async def heartbeat(self, response_id, **fields):
        request = own.AgentHeartbeatRequest(session_token=self.session_token, response_id=response_id, **fields)
        return await self.channel.call(protocols.AGENT_HEARTBEAT, request)


@pytest.fixture
async def agent(hadoop, target):
    hadoop.operator.restart(hadoop=QUICK_ROLL)  # An idle heartbeat then waits only briefly.
    hadoop.kubelet.starts = ("main",)
    master = await target.registered()
    await master.allocate(ask(1))
    [run] = until(lambda: [each for each in list(hadoop.kubelet.runs.values()) if each.reapers])
    agent = Agent(hadoop, run, master)
    async with agent.channel:
        yield agent


async def test_node_2_register_answers_with_the_container_and_its_keys(agent):
    await agent.master.allocate()
    assert not agent.master.granted
    answer = await agent.register()
    [container] = await agent.master.until(lambda: agent.master.granted)
    assert (answer.action, answer.assignment.container_id) == (own.ACTION_NORMAL, container.message.id)
    assert (container.node.host, container.node.port) == (agent.run.ip, 1)
    assert answer.rm_identifier == agent.master.id.cluster_timestamp and answer.rm_version
    assert answer.container_keys[0].secret != answer.node_keys[0].secret


async def test_node_2_an_agent_that_is_too_old_is_shut_down_and_its_master_is_told(agent):
    answer = await agent.register(version=0)
    assert answer.action == own.ACTION_SHUTDOWN and "version 0" in answer.diagnostics and not answer.node_keys
    [ending, *_] = await agent.master.until(lambda: agent.master.completed)
    assert ending.exit_status == ExitStatus.INVALID and "hadoop.agentImage" in ending.diagnostics


async def test_only_the_pods_own_token_for_its_agent_registers(hadoop, agent):
    path = hadoop.api.path("ServiceAccount", "default", "token")
    unbound = hadoop.api.call("POST", path, json={"spec": {"audiences": ["kubeyarn.io/agent"]}})["status"]["token"]
    for token in ("", "nonsense", unbound, agent.run.token("https://kubernetes.default.svc"), hadoop.plane.token):
        with refused(errors.InvalidToken):
            await agent.register(pod_token=token)
    async with Channel(agent.channel.address, "agent") as cleartext:
        with refused(errors.Unreachable):
            await cleartext.call(protocols.AGENT_REGISTER, own.AgentRegisterRequest())


async def test_node_3_and_4_an_id_one_behind_is_replayed_and_any_other_gets_resync(agent):
    assert (await agent.heartbeat(0)).action == own.ACTION_RESYNC
    await agent.register()
    await agent.heartbeat(0)
    [container] = await agent.master.until(lambda: agent.master.granted)
    signal = calls.SignalRequest(container_id=container.message.id, command=records.SIGNAL_OUTPUT_THREAD_DUMP)
    await agent.master.target.yarn.channel.call(protocols.SIGNAL, signal)
    answer = await agent.heartbeat(1)
    assert (answer.response_id, list(answer.signals)) == (2, [signal.command])
    assert await agent.heartbeat(1) == answer
    assert not (await agent.heartbeat(2)).signals
    assert (await agent.heartbeat(7)).action == own.ACTION_RESYNC
    assert (await agent.heartbeat(3)).action == own.ACTION_RESYNC


def test_am_3_and_node_3_response_ids_wrap():
    responses = Responses(expected=2**31 - 1)
    responses.keep("answer")
    assert (responses.expected, responses.replay(2**31 - 1), responses.replay(0)) == (0, "answer", None)


async def test_node_7_and_rm_1_registering_again_keeps_the_container_and_reports_it(hadoop, agent):
    await agent.register()
    [container] = await agent.master.until(lambda: agent.master.granted)
    await agent.heartbeat(0)
    await agent.master.target.restart()
    assert (await agent.heartbeat(1)).action == own.ACTION_RESYNC
    assert (await agent.register(status=RUNNING)).assignment.container_id == container.message.id
    assert (await agent.heartbeat(0, status=RUNNING)).response_id == 1
    [name] = [each["metadata"]["name"] for each in hadoop.api.list("YarnContainer")]
    hadoop.container(name, state="RUNNING", nodeId=str(container.node))


async def test_a_pod_on_its_way_at_a_restart_is_stopped_and_its_master_is_not_told(hadoop, agent):
    await agent.master.target.restart()
    hadoop.container(agent.run.pod["metadata"]["ownerReferences"][0]["name"], exitStatus=-100)
    await agent.master.register()
    answer = await agent.master.allocate(ask(1))
    assert not (answer.allocated_containers or answer.completed_container_statuses)


async def test_node_10_only_a_key_that_the_agent_lacks_is_sent(agent):
    newest = (await agent.register()).container_keys[-1].id
    for response_id in range(100):
        answer = await agent.heartbeat(response_id, last_container_key=newest, last_node_key=2**31 - 1)
        assert not answer.node_keys
        if answer.container_keys:
            break
    assert answer.container_keys[0].id > newest


async def test_an_unhealthy_agent_ends_its_container_without_blame(agent):
    await agent.register()
    [container] = await agent.master.until(lambda: agent.master.granted)
    answer = await agent.heartbeat(0, status=own.NodeStatus(sickness="its local directory is full"))
    ending = await agent.master.ending(container)
    assert ending.exit_status == ExitStatus.DISKS_FAILED and "is full" in ending.diagnostics
    await agent.master.target.yarn.kill(agent.master.id)
    while answer.action == own.ACTION_NORMAL:
        answer = await agent.heartbeat(answer.response_id)
    assert answer.action == own.ACTION_SHUTDOWN


async def test_tokens_from_before_and_after_a_key_roll_both_work(hadoop, target):
    hadoop.operator.restart(hadoop=QUICK_ROLL)
    master = await target.registered(keep_containers=True)
    container = await master.run()
    first = master.nodes.tokens[container.node]

    async def rolled():
        await master.register()
        ids = [
            records.NodeIdentifier.FromString(each.identifier).key_id
            for each in (first, master.nodes.tokens[container.node])
        ]
        return ids[1] > ids[0] + 1

    async def answers():
        try:
            return (await master.nodes.status(container)).state is ContainerState.RUNNING
        except errors.InvalidToken:
            return False  # With so short a roll, a busy machine can bring a key late.

    await eventually(rolled)
    await eventually(answers)
    master.nodes.tokens[container.node] = first
    assert await answers()


async def test_an_agent_serves_while_the_operator_is_away_and_no_ending_is_lost(hadoop, target):
    master = await target.registered()
    stopped, [late] = await master.run(), await master.get()
    hadoop.operator.kill()
    await master.nodes.stop(stopped)
    await master.nodes.start(late, Launch("exit 9"))
    for container in (stopped, late):
        message = hadoop.kubelet.runs[str(container.id)].folder / "main.message"
        await asyncio.to_thread(until, lambda message=message: "kubeyarn-ended" in message.read_text())
    await target.restart()
    await master.register()
    assert [(await master.ending(each)).exit_status for each in (stopped, late)] == [-105, 9]
    await master.allocate()
    until(lambda: not any(each["metadata"].get("finalizers") for each in hadoop.api.list("YarnContainer")))
    until(lambda: all(each["status"]["phase"] == "Failed" for each in hadoop.api.list("Pod")))

    await target.restart()
    await master.register()
    await master.settle()
    assert [each.id for each in master.completed].count(late.id) == 1


async def test_a_dead_agent_or_a_deleted_pod_ends_the_container_without_blame(hadoop, target):
    master = await target.registered()
    orphan, deleted = await master.run(), await master.run("trap 'exit 0' TERM; sleep 600 & wait")
    until(lambda: sum("startTime" in each["status"] for each in hadoop.api.list("YarnContainer")) == 2)
    hadoop.kubelet.runs[str(orphan.id)].processes["agent"].kill()
    hadoop.api.delete("Pod", hadoop.kubelet.runs[str(deleted.id)].name)
    for container, words in ((orphan, "Its agent died"), (deleted, "deleted by someone else")):
        ending = await master.ending(container)
        assert ending.exit_status == ExitStatus.ABORTED and words in ending.diagnostics


async def test_a_container_that_outlasts_its_agent_keeps_its_own_exit_code(hadoop, target):
    master = await target.registered()
    container = await master.run(
        f"touch {hadoop.shared}/on; until [ -e {hadoop.shared}/go ]; do sleep 0.05; done; exit 3"
    )
    until((hadoop.shared / "on").exists)
    hadoop.operator.kill()
    (run := hadoop.kubelet.runs[str(container.id)]).processes["agent"].kill()
    until(lambda: "terminated" in run.states["agent"])
    (hadoop.shared / "go").touch()
    until(lambda: run.has_ended)
    await target.restart()
    await master.register()
    assert (await master.ending(container)).exit_status == 3


async def test_an_agent_that_missed_its_term_as_it_started_does_not_wait_for_a_main_that_has_ended(agent):
    run = agent.run
    until(lambda: Path(f"/proc/{run.processes['main'].pid}/fd/9").exists(), "`main` to wait for its agent")
    run.signal(signal.SIGTERM)
    until(lambda: run.has_ended)
    run.spawn(run.pod["spec"]["containers"][1])
    assert run.processes["agent"].wait(PATIENCE) == 0


async def test_a_pod_whose_main_ends_before_its_agent_registers_is_deleted_and_told(hadoop, target):
    hadoop.kubelet.starts = ("agent",)
    master = await target.registered()
    await master.allocate(ask(1))
    [run] = until(lambda: [each for each in list(hadoop.kubelet.runs.values()) if each.reapers])
    run.fail_to_start_main('exec: "bash": executable file not found')
    [ending] = await master.until(lambda: master.completed)
    assert ending.exit_status == 128 and "bash" in ending.diagnostics
    until(lambda: hadoop.api.get("Pod", run.name) is None)
    hadoop.application(hadoop.resource_of(master.id), containers={"failed": 1, "allocated": 1})
