"""Runs in the second tenant's pod, with its own true tokens. Prints what each try on the other's application got."""

import asyncio
import json
import sys
import urllib.error
import urllib.request

from kubeyarn.client import (
    ApplicationId,
    AttemptId,
    Container,
    ContainerId,
    Launch,
    Resource,
    Submission,
    YarnClient,
    YarnError,
)
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens

THEIRS = json.loads(sys.argv[1])
APPLICATION = ApplicationId.parse(THEIRS["application"])
ATTEMPT = convert.from_attempt_id(AttemptId(APPLICATION, 1))
RUNNING = convert.from_container_id(ContainerId.parse(THEIRS["running"][0]))


async def outcome(call):
    try:
        await call
    except YarnError as error:
        return type(error).__name__
    return "done"


async def at(address, token, method, request):
    async with Channel(address, token) as channel:
        return await channel.call(method, request)


def http(url, token):
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {tokens.to_text(token)}"})
    try:
        return urllib.request.urlopen(request).status
    except urllib.error.HTTPError as error:
        return error.code


async def own_container(master):
    await master.call(protocols.REGISTER, calls.RegisterRequest())
    size = convert.from_resource(Resource(memory=32, vcores=1))
    request = calls.AllocateRequest(ask=[records.Ask(resource_name="*", capability=size, num_containers=1)])
    while not (answer := await master.call(protocols.ALLOCATE, request)).allocated_containers:
        request = calls.AllocateRequest(response_id=answer.response_id)
        await asyncio.sleep(0.2)
    return answer


async def tries(yarn):
    client, scheduler = yarn.channel, yarn.configuration.scheduler_address
    own = await yarn.submit(Submission("neighbour", queue="blue"))
    token = (await yarn.as_master(own)).credentials.find(tokens.MASTER_KIND)
    master = Channel(scheduler, token)
    answer = await own_container(master)
    mine, node_token = Container.of(answer.allocated_containers[0]), answer.nm_tokens[0].token
    start = calls.StartRequest()
    start.start_container_request.add(
        container_token=mine.message.container_token, container_launch_context=Launch("true").to_message()
    )
    renamed = Token(
        identifier=records.MasterIdentifier(app_attempt_id=ATTEMPT, key_id=0).SerializeToString(),
        password=token.password,
    )
    running, unstarted = ((THEIRS[each][1], 8041) for each in ("running", "unstarted"))
    over_rpc = {
        "start its own": at((mine.node.host, mine.node.port), node_token, protocols.START, start),
        "kill": yarn.kill(APPLICATION),
        "move": yarn.move(APPLICATION, "blue"),
        "fail the attempt": client.call(protocols.FAIL_ATTEMPT, calls.OneAttempt(application_attempt_id=ATTEMPT)),
        "list containers": client.call(protocols.CONTAINERS, calls.OneAttempt(application_attempt_id=ATTEMPT)),
        "signal": client.call(
            protocols.SIGNAL, calls.SignalRequest(container_id=RUNNING, command=records.SIGNAL_FORCEFUL_SHUTDOWN)
        ),
        "submit to its queue": yarn.submit(Submission("guest", queue="red")),
        "submit under its id": yarn.submit(Submission("squatter", queue="blue"), ApplicationId.parse(THEIRS["staged"])),
        "be its master": at(scheduler, renamed, protocols.FINISH, calls.FinishRequest()),
        "release": master.call(
            protocols.ALLOCATE, calls.AllocateRequest(response_id=answer.response_id, release=[RUNNING])
        ),
        "start": at(unstarted, node_token, protocols.START, start),
        "stop": at(running, node_token, protocols.STOP, calls.SomeContainers(container_id=[RUNNING])),
        "read logs at the node": at(running, node_token, protocols.LOG_FILES, calls.Empty()),
    }
    got = {name: await outcome(call) for name, call in over_rpc.items()}
    report = (await yarn.report(APPLICATION)).message
    got["tokens in its report"] = [name for name in ("am_rm_token", "client_to_am_token") if report.HasField(name)]
    web = "http://kubeyarn.kubeyarn-system.svc:8088"
    over_http = {
        "read its own logs": f"{web}/ws/v1/kubeyarn/apps/{own}/logs",
        "read logs": f"{web}/ws/v1/kubeyarn/apps/{APPLICATION}/logs",
        "read a log": f"{web}/ws/v1/kubeyarn/apps/{APPLICATION}/logs/{THEIRS['running'][0]}/stdout",
        "read the log store": f"http://kubeyarn-logs.kubeyarn-system.svc:8042/logs/{APPLICATION}",
        "see its page": f"{web}/proxy/{APPLICATION}/",
    }
    return got | {name: http(url, client.caller) for name, url in over_http.items()}


async def main():
    async with YarnClient() as yarn:
        print(json.dumps(await tries(yarn)))


asyncio.run(main())
