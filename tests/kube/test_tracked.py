from types import SimpleNamespace

from kubeyarn.core.model.container import Container, Reuse
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.kube.tracked import Index, TrackedContainer


def test_the_latest_container_has_the_pod_unless_it_is_counted_as_idle_by_an_earlier_one():
    index, owner = Index(), SimpleNamespace(namespace="team", containers=set())

    def bind(identity):
        container = Container(None, None, 1, id=ContainerId.parse(f"container_{identity}"))
        index.bind(tracked := TrackedContainer(owner, identity, None, container, pod_name="pod"), identity)
        return tracked

    later, earlier = bind("e02_1_0001_01_000002"), bind("e01_1_0001_01_000009")
    assert (index.has_pod(later), index.has_pod(earlier)) == (True, False)
    later.container.pod.reuse = Reuse.LEAVING
    index.close(bind("e02_1_0001_01_000003"))
    assert index.has_pod(later)
