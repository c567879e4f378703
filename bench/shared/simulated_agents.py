"""Simulates an agent. It only registers, which is all that is needed for its master to be granted the container."""

import ssl
from functools import cache

import aiohttp

from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto.own_pb2 import AgentRegisterRequest
from kubeyarn.kube.pods.agent import AUDIENCE, PORT


@cache
def _trusting(authority: str) -> ssl.SSLContext:
    return ssl.create_default_context(cadata=authority)


async def register(session: aiohttp.ClientSession, server: str, pod: Json) -> None:
    metadata, agent = pod["metadata"], pod["spec"]["containers"][1]
    bound = {"apiVersion": "v1", "kind": "Pod", "name": metadata["name"], "uid": metadata["uid"]}
    url = f"{server}/api/v1/namespaces/{metadata['namespace']}/serviceaccounts/default/token"
    async with session.post(url, json={"spec": {"audiences": [AUDIENCE], "boundObjectRef": bound}}) as answer:
        answer.raise_for_status()
        token = (await answer.json())["status"]["token"]
    tracker = NodeId.parse(agent["args"][0].removeprefix("--tracker="))
    [authority] = (each["value"] for each in agent["env"] if each["name"] == "KUBEYARN_AUTHORITY")
    own = convert.from_node_id(NodeId(pod["status"]["podIP"], PORT))
    async with Channel((tracker.host, tracker.port), "agent", patience=60, tls=_trusting(authority)) as channel:
        request = AgentRegisterRequest(version=protocols.AGENT_VERSION, pod_token=token, node_id=own)
        await channel.call(protocols.AGENT_REGISTER, request)
