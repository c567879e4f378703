import pytest

from tests.support.control_plane import installed
from tests.support.hadoop_site import HadoopSite
from tests.support.site import Site
from tests.support.web_site import WebSite


@pytest.fixture(scope="session")
def plane(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("plane")) as plane:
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


@pytest.fixture
def idle_hadoop(plane, tmp_path):
    with HadoopSite(plane, tmp_path).open() as site:
        yield site


@pytest.fixture
def hadoop(idle_hadoop):
    idle_hadoop.operator.start()
    return idle_hadoop


@pytest.fixture
async def target(hadoop):
    async with hadoop.targeting() as target:
        yield target


@pytest.fixture
def idle_web(plane, tmp_path):
    with WebSite(plane, tmp_path).open() as site:
        yield site


@pytest.fixture
def web(idle_web):
    idle_web.operator.start()
    return idle_web
