"""The operator is killed after each of its writes in turn. A checker reads only what the API server saw."""

import contextlib
import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from kubeyarn.kube.client.metadata import id_label
from tests.harness.control_plane import installed
from tests.harness.crashes import History, first_version, kind_of, supervised
from tests.harness.kubelets.scripted import environment
from tests.harness.manifests import group, launch
from tests.harness.site import Site
from tests.harness.waiting import says, until

LIVES_AT_ONCE = 3
KINDS_OF_WRITE = {
    ("PUT", "yarnapplications", True),
    ("POST", "yarncontainers", False),
    ("PUT", "yarncontainers", True),
    ("POST", "pods", False),
    ("PATCH", "pods", False),
    ("PATCH", "yarncontainers", False),
    ("DELETE", "yarncontainers", False),
    ("DELETE", "pods", False),
}


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    """One of its own: each of these hundreds of starts would list all that other tests have left behind."""
    with installed(tmp_path_factory.mktemp("crashes")) as plane:
        yield plane


def groups_life(site):
    """Three members in a queue with capacity for two: one succeeds, one fails once, and one is evicted once."""

    def behave(pod):
        run = environment(pod)["KUBEYARN_INDEX"], environment(pod)["KUBEYARN_RETRY"]
        if run == ("2", "0"):
            site.api.delete("Pod", pod["metadata"]["name"])
        else:
            site.kubelet.exit(pod, 3 if run == ("1", "0") else 0)

    site.kubelet.behave = behave
    site.edit(site.name, "YarnQueue", maximum={"memory": "128Mi"})
    site.submit(groups=[group("work", count=3, retries=1)])
    counts = {"pending": 0, "allocated": 0, "running": 0, "succeeded": 3, "failed": 1, "aborted": 1}
    site.application(state="FINISHED", finalStatus="SUCCEEDED", containers=counts)
    runs = sorted((each["KUBEYARN_INDEX"], each["KUBEYARN_RETRY"]) for each in site.kubelet.started)
    assert runs == [("0", "0"), ("1", "0"), ("1", "1"), ("2", "0"), ("2", "1")]
    until(lambda: len(site.api.list("YarnContainer")) == 1, "all but one ended container to be removed")
    return [-100, 0, 0, 0, 3]


def master_life(site):
    """A master fails and its successor keeps two workers: it stops one, and releases the other."""
    site.submit(master=launch("master"), keepContainersAcrossAttempts=True)
    first = site.master_pod(1)
    for name in ("stopped", "released"):
        site.request(name, "work", attempt=1)
        site.container(name, state="RUNNING")
    site.kubelet.exit(first, 1)
    second = site.master_pod(2)
    site.edit("stopped", "YarnContainer", stop=True)
    site.container("stopped", exitStatus=-105)
    site.api.delete("YarnContainer", "released")
    until(lambda: site.api.get("YarnContainer", "released") is None)
    site.kubelet.exit(second, 0)
    counts = {"pending": 0, "allocated": 0, "running": 0, "succeeded": 1, "failed": 2, "aborted": 1}
    status = site.application(state="FINISHED", finalStatus="SUCCEEDED", containers=counts)
    assert (status["attempt"], len(status["attemptFailureTimes"])) == (2, 1)
    assert [each["CONTAINER_ID"][-9:] for each in site.kubelet.started if "master" in each["KUBEYARN_CONTAINER"]] == [
        "01_000001",
        "02_000001",
    ]
    return [-105, -100, 0, 1]


def check(history, kubelet, expected_endings):
    containers, pods = history.versions["YarnContainer"], history.versions["Pod"]
    [application] = history.versions["YarnApplication"].values()
    assert len({each["status"]["applicationId"] for each in application if "status" in each}) == 1

    started = Counter(each["CONTAINER_ID"] for each in kubelet.started)
    assert set(started.values()) == {1}, "a container ran twice"
    owners = Counter(versions[0]["metadata"]["ownerReferences"][0]["uid"] for versions in pods.values())
    assert set(owners.values()) == {1}, "a container had two pods"

    endings = []
    for pod in pods.values():
        container = containers[pod[0]["metadata"]["ownerReferences"][0]["uid"]]
        statuses = [each["status"] for each in container if "status" in each]
        identity = environment(pod[0])["CONTAINER_ID"]
        assert {each["containerId"] for each in statuses if "containerId" in each} == {identity}
        [ending] = {each["exitStatus"] for each in statuses if each["state"] == "COMPLETE"}
        assert ending == kubelet.exits.get(identity, ending)
        endings.append(ending)

        def stored(holds, container=container):
            return first_version(container, lambda body: holds(body.get("status", {})))

        labelled = first_version(container, lambda body, identity=identity: id_label(body) == identity)
        assert labelled < first_version(pod, bool), "pod before id"
        let_go = first_version(pod, lambda body: not body["metadata"].get("finalizers"))
        assert stored(lambda status: status.get("state") == "COMPLETE") < let_go, "finalizer lifted before ending"
        if ending == -105:
            deleted = first_version(pod, lambda body: "deletionTimestamp" in body["metadata"])
            assert stored(lambda status: "stopping" in status) < deleted, "pod deleted before the cause was stored"
    assert sorted(endings) == expected_endings


@contextlib.contextmanager
def checked(site, life):
    """Runs a life to the application's deletion, under whatever faults the block has set up."""
    history = History()
    with contextlib.ExitStack() as stack:
        for kind in ("Pod", "YarnContainer", "YarnApplication"):
            stack.enter_context(site.api.watching(kind, history.note))
        yield
        endings = life(site)
        site.api.delete("YarnApplication", "app")
        site.wait_until_empty()
        until(history.is_complete)
    check(history, site.kubelet, endings)


def live(plane, folder, life, dies_after):
    site = Site(plane, folder)
    # Several live at once, and their operators would fight over each other's queues.
    site.proxy.narrows["yarnqueues"] = {"fieldSelector": f"metadata.name={site.name}"}
    with site.open(), supervised(site, dies_after) as deaths, checked(site, life):
        pass
    return deaths


def nth(number):
    return lambda writes: len(writes) == number


def first_of(kind):
    return lambda writes: [kind_of(each) == kind for each in writes] == [False] * (len(writes) - 1) + [True]


@pytest.mark.long
@pytest.mark.parametrize("life", [groups_life, master_life])
def test_killed_once_after_each_write_in_turn(plane, tmp_path, life):
    numbers, deaths = itertools.count(1), []

    def live_until_no_write_is_left():
        while died := live(plane, tmp_path, life, nth(next(numbers))):
            deaths.extend(died)

    with ThreadPoolExecutor(LIVES_AT_ONCE) as pool:
        for lives in [pool.submit(live_until_no_write_is_left) for _ in range(LIVES_AT_ONCE)]:
            lives.result()
    # The order of writes differs from life to life, so the numbers can pass a rare kind by.
    for kind in KINDS_OF_WRITE - set(map(kind_of, deaths)):
        deaths.extend(live(plane, tmp_path, life, first_of(kind)))
    print(f"{len(deaths)} lives, each with one death")
    assert set(map(kind_of, deaths)) >= KINDS_OF_WRITE


@pytest.mark.parametrize("life", [groups_life, pytest.param(master_life, marks=pytest.mark.long)])
def test_killed_after_every_write_of_one_life(plane, tmp_path, life):
    with Site(plane, tmp_path).open() as site:
        site.patience *= 5  # One wait spans dozens of starts of the operator.

        # Each run must raise the epoch and shows the queue's use, so dying there would never get further.
        def is_about_the_application(_):
            return f"/namespaces/{site.name}/" in site.proxy.writes[-1][1]

        with supervised(site, is_about_the_application) as deaths, checked(site, life):
            pass
    assert len(deaths) > 30


@pytest.mark.parametrize("life", [groups_life, master_life])
@pytest.mark.parametrize("fault", ["lost answers", 429, 500])
def test_every_other_write_goes_wrong(site, life, fault):
    site.operator.restart(maxEndedContainers=1)
    tries = Counter()

    def is_hit(method, path):
        if method == "GET" or "/leases" in path:
            return False
        tries[method, path] += 1
        return tries[method, path] % 2 == 1

    with checked(site, life):
        if fault == "lost answers":
            site.proxy.after_write = is_hit
        else:
            site.proxy.before = lambda method, path: is_hit(method, path) and fault


@pytest.mark.parametrize("loses_epoch", [False, True])
def test_members_that_have_a_pod_and_no_status_yet_outlive_the_operator(site, loses_epoch):
    site.proxy.before = lambda method, path: 500 if "/yarncontainers/" in path and path.endswith("/status") else 0
    site.submit(groups=[group("run", count=6)])
    site.application(containers={"running": 6})
    site.operator.kill()
    assert not any("status" in each for each in site.api.list("YarnContainer"))
    for pod in site.api.list("Pod")[::2]:
        site.kubelet.exit(pod, 0)
    if loses_epoch:
        site.api.within(site.home).delete("ConfigMap", "kubeyarn-epoch")
    site.proxy.before = lambda method, path: 0
    site.operator.start()
    site.application(containers={"running": 3, "succeeded": 3, "aborted": 0})
    until(lambda: all("status" in each for each in site.api.list("YarnContainer")))
    stored = [each["status"]["containerId"] for each in site.api.list("YarnContainer")]
    assert sorted(stored) == sorted(each["CONTAINER_ID"] for each in site.kubelet.started)


def test_a_container_keeps_its_capacity_while_a_create_that_got_no_answer_could_still_make_its_pod(site):
    site.edit_queue(maximum={"memory": "64Mi", "vcores": 1})
    site.proxy.stalls = lambda method, path: (method, path.rpartition("/")[2]) == ("POST", "pods")
    site.submit(groups=[group("run")])
    until(lambda: site.proxy.stalled)
    site.edit(kill=True)
    [name] = (each["metadata"]["name"] for each in site.api.list("YarnContainer"))
    site.container(name, diagnostics=says("KILLED"))
    site.proxy.stalls = lambda method, path: False
    site.submit("next", groups=[group("run")])
    site.application("next", diagnostics=says("is full"))
    site.proxy.let_one_through()
    site.application("next", containers={"running": 1})
    pods = [method for method, path in site.proxy.writes if "/pods" in path and method != "PATCH"]
    assert pods == ["POST", "DELETE", "POST"]
