import asyncio
import signal
import threading
from collections import Counter

import pytest

from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from tests.harness.manifests import group
from tests.harness.operator import stall
from tests.harness.ports import free_port
from tests.harness.waiting import until
from tests.harness.web_site import call


@pytest.fixture
def successor(idle_site):
    operator = idle_site.new_operator("second")
    yield operator
    operator.kill()


def test_a_second_operator_waits_until_the_first_lets_go(site, successor):
    successor.spawn()
    until(lambda: "Waiting for the Lease" in successor.log)
    site.submit(groups=[group("exit", "0")])
    site.application(finalStatus="SUCCEEDED")
    assert "Serving" not in successor.log
    site.operator.signal(signal.SIGTERM)
    assert site.operator.wait() == 0
    assert site.api.within(site.home).get("Lease", "kubeyarn")["spec"].get("holderIdentity") != f"{site.name}-first"
    until(lambda: "in epoch 1" in successor.log)


def test_a_frozen_operator_is_replaced_and_writes_nothing_when_it_wakes(idle_site, successor):
    site = idle_site
    site.operator.start(leaseSeconds=3)
    site.queue(state="RUNNING")  # A write that has begun before the freeze cannot be held back.
    frozen = threading.Event()

    # It is frozen while it waits for a renewal's answer. At any other moment it might be halfway through sending one.
    def freeze(method, path):
        if method == "PUT" and "/leases" in path and not frozen.is_set():
            site.operator.signal(signal.SIGSTOP)
            frozen.set()

    site.proxy.before = freeze
    until(frozen.is_set)
    site.submit(groups=[group("exit", "0")])
    successor.start()
    site.application(finalStatus="SUCCEEDED", containers={"succeeded": 1})
    successor.kill()
    writes = []
    site.proxy.before = lambda method, path: writes.append((method, path)) if method != "GET" else None
    site.operator.signal(signal.SIGCONT)
    assert site.operator.wait() == 1
    assert "the Lease was not renewed in time" in site.operator.log
    assert (writes, len(site.kubelet.started)) == ([], 1)


async def test_a_call_that_waited_for_a_frozen_operator_is_not_answered_from_its_old_state(hadoop, target):
    await asyncio.to_thread(hadoop.operator.restart, leaseSeconds=3)
    master = await target.managed()
    await master.register()
    async with Channel(master.channel.address, master.channel.caller) as channel:
        await channel.call(protocols.ALLOCATE, calls.AllocateRequest())
        hadoop.operator.signal(signal.SIGSTOP)
        finishing = asyncio.create_task(channel.call(protocols.FINISH, calls.FinishRequest(final_application_status=1)))
        await asyncio.sleep(3)
        hadoop.operator.signal(signal.SIGCONT)
        with pytest.raises(errors.Retriable):
            await finishing
    assert await asyncio.to_thread(hadoop.operator.wait) == 1


def test_an_operator_that_cannot_renew_exits(idle_site):
    idle_site.operator.start(leaseSeconds=3)
    idle_site.proxy.before = lambda method, path: "/leases" in path and 500
    assert idle_site.operator.wait() == 1
    assert "not renewed in time" in idle_site.operator.log


@pytest.mark.long
def test_an_api_server_that_takes_4_seconds_over_everything_makes_the_operator_slow_and_not_dead(site):
    renewals = []
    site.proxy.before = lambda method, path: (
        renewals.append(path) if (method, "/leases" in path) == ("PUT", True) else 0
    )
    site.proxy.delay = 4
    site.submit(groups=[group("exit", "0")])
    # More than one whole Lease of the default length goes by.
    until(lambda: (len(renewals) > 5 and site.kubelet.started) or not site.operator.process.is_alive())
    site.proxy.delay = 0
    site.application(finalStatus="SUCCEEDED")
    assert site.operator.process.is_alive() and site.operator.log.count("Serving") == 1


def test_a_slow_renewal_counts_although_the_one_that_was_sent_beside_it_is_refused(idle_site):
    site, renewals = idle_site, []
    site.operator.start(leaseSeconds=3)

    def slow_or_refused(method, path):
        if (method, "/leases" in path) != ("PUT", True):
            return 0
        renewals.append(path)
        return 429 if len(renewals) % 2 == 0 else 0

    site.proxy.before, site.proxy.delay = slow_or_refused, 1.2
    until(lambda: len(renewals) > 8 or not site.operator.process.is_alive())
    assert site.operator.process.is_alive()


def test_the_lease_is_renewed_while_the_loop_is_busy(idle_site):
    site = idle_site
    site.operator.constants["kubeyarn.kube.controllers.applications.new.wait_for_arrivals"] = stall
    site.operator.start(leaseSeconds=2)
    site.submit(groups=[group("exit", "0")], queue="missing")
    site.application(finalStatus="FAILED")
    assert site.operator.process.is_alive()


def test_ids_do_not_repeat_even_if_the_epoch_is_lost(site):
    site.submit(unmanaged=True)
    site.operator.restart()
    site.request("first", "exit", "0")
    assert site.container("first", exitStatus=0)["containerId"].startswith("container_e01_")
    site.api.within(site.home).delete("ConfigMap", "kubeyarn-epoch")
    site.operator.restart()
    site.request("second", "exit", "0")
    assert site.container("second", exitStatus=0)["containerId"].startswith("container_e02_")


@pytest.mark.parametrize("status", [429, 500])
def test_a_start_waits_out_an_api_server_that_refuses_each_request_once(idle_hadoop, status):
    tries = Counter()

    def refuse(method, path):
        tries[method, path] += 1
        return tries[method, path] == 1 and status

    idle_hadoop.proxy.before = refuse
    idle_hadoop.operator.start()
    assert idle_hadoop.operator.log.count("Waiting for the API server") >= 5


def test_admission_that_is_still_starting_fails_no_container(site):
    refusals = iter([403] * 3)
    site.proxy.message = 'pods "any" is forbidden: not yet ready to handle request'
    site.proxy.before = lambda method, path: method == "POST" and path.endswith("/pods") and next(refusals, None)
    site.submit(groups=[group("exit", "0")])
    site.application(finalStatus="SUCCEEDED", containers={"succeeded": 1, "failed": 0})
    assert next(refusals, None) is None


def test_a_standby_takes_the_services_label_from_one_that_cannot_give_it_up(idle_site, successor):
    site, home = idle_site, idle_site.api.within(idle_site.home)
    first, second = f"{site.name}-first", f"{site.name}-second"
    site.api.create({"kind": "Namespace", "metadata": {"name": site.home}})
    for name in (first, second):
        home.create({"kind": "Pod", "metadata": {"name": name}, "spec": {"containers": [{"name": "a", "image": "a"}]}})

    def serving():
        return [each["metadata"]["name"] for each in home.list("Pod", "kubeyarn.io/serving=true")]

    site.operator.start("--standby", leaseSeconds=3)
    successor.spawn("--standby", f"--port={(port := free_port())}")
    until(lambda: "Waiting for the Lease" in successor.log and serving() == [first])
    assert call("GET", f"http://127.0.0.1:{port}/readyz").ok
    site.operator.kill()
    until(lambda: serving() == [second])


def test_an_operator_that_waits_for_the_api_server_still_obeys_a_signal(idle_site):
    idle_site.proxy.before = lambda method, path: 500
    idle_site.operator.spawn()
    until(lambda: "Waiting for the API server" in idle_site.operator.log)
    idle_site.operator.signal(signal.SIGTERM)
    assert idle_site.operator.wait() == 0
