"""What an administrator can learn from the operator's own log."""

import asyncio
import base64
import re

from e2e.conformance.target import refused
from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from tests.harness.web_site import User


def refusals(site):
    return re.findall("WARNING (Refused .*)", site.operator.log)


async def test_a_refused_login_or_call_leaves_one_line_with_who_and_why(web):
    async with web.targeting() as target:
        master, channel = await target.registered(), target.yarn.channel
        forged = Token(identifier=channel.caller.identifier, password=bytes(32))
        for _ in range(3):
            for caller in ("eve\nINFO forged", forged):
                with refused(errors.AccessDenied, errors.SaslFailure):
                    async with Channel(channel.address, caller) as other:
                        await other.call(protocols.METRICS, protocols.METRICS.request())
            with refused(errors.YarnError):
                await target.stranger.kill(master.id)
            web.call("GET", "/ws/v1/cluster/info", headers={"Authorization": f"Bearer {tokens.to_text(forged)}"})
    owner, stranger = web.user_name("owner"), web.user_name("stranger")
    beginnings = [
        r"Refused the login to 'eve\nINFO forged' at 127.0.0.1: SIMPLE authentication is not enabled",
        f"Refused the login to '{owner}' at 127.0.0.1: DIGEST-MD5: the token's password is wrong",
        f"Refused forceKillApplication to '{stranger}' at 127.0.0.1: User {stranger} cannot perform operation MODIFY",
        f"Refused GET /ws/v1/cluster/info to '{owner}' at 127.0.0.1: the token is not one that this cluster gave",
    ]
    assert [line[: len(each)] for line, each in zip(refusals(web), beginnings, strict=True)] == beginnings
    assert " DEBUG " not in web.operator.log


async def test_at_debug_one_client_can_be_followed_and_no_secret_is_shown(idle_web):
    web = idle_web
    await asyncio.to_thread(web.operator.start, "--log-level=DEBUG")
    reader = User(web, "reader", "get")
    async with web.targeting() as target:
        master = await target.registered()
        worker = await master.run()
        await master.finish()
        held = target.yarn.channel.caller, master.channel.caller, tokens.from_text(reader.token)
    reader.get(f"/ws/v1/cluster/apps/{master.id}")
    log, agent = web.operator.log, web.kubelet.runs[str(worker.id)].output("agent")
    [address] = re.findall(rf"(\S+) \('{master.attempt}'\) logged in with a token", log)
    story = re.findall(rf"DEBUG {address} (?:\(\S+\) )?(connected|logged in|called \w+)", log)
    calls = ["registerApplicationMaster", "allocate", "finishApplicationMaster"]
    assert list(dict.fromkeys(story)) == ["connected", "logged in", *(f"called {each}" for each in calls)]
    assert f"'{web.user_name('owner')}' submitted {master.id}" in log
    assert f"{master.attempt} asks for 1 of 64 MB" in log and f"{master.attempt} is granted {worker.id}" in log
    assert f"('{reader.name}') sent GET /ws/v1/cluster/apps/" in log
    assert f"('{master.attempt}') called startContainers" in agent
    for token in held:
        forms = tokens.to_text(token), base64.b64encode(token.password).decode(), repr(token.password)[2:-1]
        assert not any(each in log + agent for each in forms)
