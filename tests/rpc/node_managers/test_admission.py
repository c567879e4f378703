"""Who may be a NodeManager without Kerberos. A container has the same address as its NodeManager."""

import hmac

from e2e.conformance.target import refused
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, Retriable
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from tests.harness.waiting import until
from tests.harness.web_site import listens


def test_the_port_is_closed_by_default(hadoop):
    assert listens(hadoop.ports["client"]) and not listens(hadoop.ports["node-manager"])


async def test_only_a_listed_address_joins_under_a_host_that_is_its_own_and_only_once(joining, machine):
    joining.operator.restart(nodeManagers={"addresses": ["127.0.0.0/30"]})
    with refused(AccessDenied, saying="no NodeManager may call from 127.0.0.9"):
        await machine("127.0.0.9").register()
    await machine("127.0.0.1", "localhost").join()
    for stranger, fields, why in (
        (machine("127.0.0.2", "localhost"), {}, "not an address of the host localhost"),
        (machine("127.0.0.1"), {}, "127.0.0.1 is the address of YarnNode localhost"),
        (machine("127.0.0.2", "under_score"), {}, "must be a DNS name or an IPv4 address"),
        (machine("127.0.0.2", memory=0), {}, "needs memory and vcores"),
        (machine("127.0.0.2"), {"node_labels": {"node_labels": [{"name": "a"}, {"name": "b"}]}}, "one node label"),
    ):
        answer = await stranger.register(**fields)
        assert answer.node_action == nodes.ACTION_SHUTDOWN and why in answer.diagnostics_message
        assert stranger.keys == [None, None]
    assert [each["metadata"]["name"] for each in joining.api.list("YarnNode")] == ["localhost"]


async def test_each_node_has_keys_that_are_good_for_it_alone(machine, target):
    first, second = machine("127.0.0.2"), machine("127.0.0.3")
    await first.join()
    await second.join()
    assert len({key.bytes for each in (first, second) for key in each.keys}) == 4
    master = await target.registered()
    for container in await master.get(2):
        token, own = container.message.container_token, first if container.node.host == first.host else second
        signers = [
            each
            for each in (first, second)
            if hmac.digest(each.keys[0].bytes, token.identifier, "sha1") == token.password
        ]
        assert signers == [own]
    thief = machine("127.0.0.3", first.host)
    thief.keys = first.keys
    with refused(InvalidToken, saying="lacks the keys"):
        await thief.heartbeat(first.response_id)


async def test_a_container_cannot_take_over_its_node_even_when_the_operator_or_the_node_is_away(
    joining, machine, target
):
    await (real := machine("127.0.0.1", patience=30)).join()
    [container] = await (master := await target.registered()).get()
    real.report(container.id)
    await real.heartbeat()

    async def cannot_take_over():
        intruder = machine(real.host)
        with refused(Retriable, saying="containers may still run there"):
            await intruder.register()
        intruder.report(container.id, exit_status=0)
        await intruder.register()
        assert intruder.keys == [None, None]
        with refused(InvalidToken):
            await intruder.heartbeat()

    await cannot_take_over()
    with refused(AccessDenied):
        await machine(real.host).unregister()
    assert (await real.heartbeat()).node_action == nodes.ACTION_NORMAL and container.id in await master.live()
    events = joining.api.within("default")
    until(lambda: any(each["reason"] == "RegistrationRefused" for each in events.list("Event")))

    joining.operator.restart(nodeExpirySeconds=3)
    await cannot_take_over()
    joining.status("YarnNode", real.host, state="LOST", mayHaveContainers=True)
    joining.operator.restart(nodeExpirySeconds=600)
    await cannot_take_over()
    assert "is the address of YarnNode" in (await machine(real.host, "localhost").register()).diagnostics_message

    # The real one comes back, and is told to stop what was given up.
    assert (await real.heartbeat()).node_action == nodes.ACTION_RESYNC
    await real.register()
    assert list((await real.heartbeat()).containers_to_cleanup) == [container.message.id]


async def test_a_node_manager_that_starts_afresh_gets_new_keys_after_a_shutdown_or_an_administrators_word(
    joining, machine, target
):
    await (first := machine()).join()
    await first.unregister()
    joining.status("YarnNode", first.host, state="SHUTDOWN")
    with refused(Retriable, saying="has not been silent"):  # Its containers are still being stopped.
        await machine().register()
    joining.operator.constants["kubeyarn.core.node_managers.nodes.SILENCE_SECONDS"] = 2
    await target.restart()
    await (second := machine(patience=30)).join()
    assert second.keys[0].key_id != first.keys[0].key_id and second.keys[0].bytes != first.keys[0].bytes

    joining.operator.constants["kubeyarn.core.node_managers.nodes.SILENCE_SECONDS"] = 3600
    await target.restart()
    await second.heartbeat()
    await second.join()
    [container] = await (master := await target.registered()).get()
    joining.api.delete("YarnNode", first.host)
    assert "was deleted" in (await master.ending(container)).diagnostics
    await (third := machine()).join()
    assert third.keys[0].bytes != second.keys[0].bytes
