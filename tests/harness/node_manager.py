"""NodeManagers for a site: a simulated one, whose every call a test makes, and Hadoop's own on loopback."""

import asyncio
import contextlib

from e2e.conformance.driver import LABEL, OVERRIDE_MB, OVERRIDE_VCORES
from e2e.conformance.hadoop import Hadoop
from kubeyarn.core.records.resources import Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from kubeyarn.hadoop.proto import records_pb2 as records

SETTINGS = {"addresses": ["127.0.0.0/8"]}


class FromAddress(Channel):
    """It calls from one of loopback's addresses, as from a machine of its own."""

    def __init__(self, source, port, caller="yarn", **options):
        super().__init__(("127.0.0.1", port), caller, **options)
        self._source = source

    async def _open(self):
        return await asyncio.open_connection(*self.address, local_addr=(self._source, 0))


class SimulatedNodeManager:
    """Speaks a NodeManager's side of the resource tracker protocol, and runs nothing."""

    def __init__(self, port, address="127.0.0.2", host=None, memory=4096, caller="yarn", **options):
        self.host, self.capability = host or address, Resource(memory=memory, vcores=64)
        self.node_id = records.NodeId(host=self.host, port=8041)
        self.channel = FromAddress(address, port, caller, **options)
        self.keys, self.response_id = [None, None], 0
        self.statuses = {}

    def report(self, container_id, exit_status=None):
        state = records.CONTAINER_RUNNING if exit_status is None else records.CONTAINER_COMPLETE
        self.statuses[container_id] = records.ContainerStatus(
            container_id=convert.from_container_id(container_id), state=state, exit_status=exit_status, diagnostics=""
        )

    def _learn(self, answer):
        for number, name in enumerate(("container_token_master_key", "nm_token_master_key")):
            if answer.HasField(name):
                self.keys[number] = getattr(answer, name)

    async def register(self, **fields):
        statuses = [
            {
                "container_id": each.container_id,
                "container_state": each.state,
                "container_exit_status": each.exit_status,
            }
            for each in self.statuses.values()
        ]
        applications = {each.attempt.application for each in self.statuses}
        request = {
            "node_id": self.node_id,
            "http_port": 1,
            "nm_version": "3.5.0",
            "resource": convert.from_resource(self.capability),
            "container_statuses": statuses,
            "running_applications": map(convert.from_application_id, applications),
        }
        answer = await self.channel.call(protocols.NODE_REGISTER, nodes.NodeRegisterRequest(**request | fields))
        self._learn(answer)
        self.response_id = 0
        return answer

    async def heartbeat(self, response_id=None, **fields):
        """Like Hadoop's, it sends an ending only until a normal answer has come."""
        sent = dict(self.statuses)
        status = nodes.NodeManagerStatus(
            node_id=self.node_id,
            response_id=self.response_id if response_id is None else response_id,
            containers_statuses=sent.values(),
            node_health_status={"is_node_healthy": True, "last_health_report_time": 1},
        )
        request = nodes.NodeHeartbeatRequest(
            node_status=status,
            last_known_container_token_master_key=self.keys[0],
            last_known_nm_token_master_key=self.keys[1],
            **fields,
        )
        answer = await self.channel.call(protocols.NODE_HEARTBEAT, request)
        self._learn(answer)
        if answer.node_action == nodes.ACTION_NORMAL:
            self.response_id = answer.response_id
            for name in (name for name, each in sent.items() if each.state == records.CONTAINER_COMPLETE):
                del self.statuses[name]
        return answer

    async def join(self):
        answer = await self.register()
        assert answer.node_action == nodes.ACTION_NORMAL, answer.diagnostics_message
        await self.heartbeat()
        return answer

    async def unregister(self):
        await self.channel.call(protocols.NODE_UNREGISTER, nodes.NodeUnregisterRequest(node_id=self.node_id))


@contextlib.contextmanager
def stock_node_manager(site, changes=None, variables=None):
    """Gives a Hadoop of which only the NodeManager runs, once that has joined the site's operator."""
    (folder := site.folder / "node-manager").mkdir()
    tracker = {"yarn.resourcemanager.resource-tracker.address": f"localhost:{site.ports['node-manager']}"}
    hadoop = Hadoop(folder, tracker | (changes or {}), variables=variables)
    try:
        hadoop.start_node_manager()
        site.status("YarnNode", hadoop.node, state="RUNNING")
        yield hadoop
    finally:
        hadoop.stop()
        print((folder / "nodemanager.NodeManager.log").read_text()[-20_000:])


def actions(site, hadoop):
    """What an administrator does for the conformance suite, if its node is this NodeManager."""

    def edit(**spec):
        return lambda: site.edit(hadoop.node, "YarnNode", **spec)

    return {name: hadoop.actions[name] for name in ("sicken", "heal", "freeze", "thaw")} | {
        "restart": site.operator.restart,
        "drain": edit(decommission=True),
        "undrain": edit(decommission=None),
        "label": edit(nodeLabel=LABEL),
        "unlabel": edit(nodeLabel=None),
        "override": edit(capacity={"memory": f"{OVERRIDE_MB}Mi", "vcores": OVERRIDE_VCORES}),
        "restore": edit(capacity=None),
    }
