import pytest
import yaml

from tests.support.control_plane import ROOT, ControlPlane
from tests.support.site import Site
from tests.support.waiting import until


@pytest.fixture(scope="session")
def plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("plane")).running() as plane:
        for path in sorted((ROOT / "crds").glob("*.yaml")):
            crd = yaml.safe_load(path.read_text())
            plane.api.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=crd)
            served = plane.api.path(crd["spec"]["names"]["kind"])
            until(lambda served=served: plane.api.send("GET", served).ok, served)
        yield plane


@pytest.fixture
def idle_site(plane, tmp_path):
    """A site whose operator the test starts."""
    with Site(plane, tmp_path).open() as site:
        yield site


@pytest.fixture
def site(idle_site):
    idle_site.operator.start()
    return idle_site
