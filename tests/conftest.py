import asyncio
import functools
import inspect

import pytest

from tests.harness.control_plane import installed
from tests.harness.hadoop_site import HadoopSite
from tests.harness.kerberos import KerberosSite, Realm
from tests.harness.postgres import Postgres
from tests.harness.site import Site
from tests.harness.waiting import WHOLE_TEST_PATIENCE
from tests.harness.web_site import WebSite


@pytest.fixture
def anyio_backend():
    return "asyncio"


def pytest_itemcollected(item):
    if inspect.iscoroutinefunction(test := item.obj):

        @functools.wraps(test)
        async def bounded(**fixtures):
            async with asyncio.timeout(WHOLE_TEST_PATIENCE):
                await test(**fixtures)

        item.obj = bounded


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
def patient_answers(idle_hadoop):
    """On a busy machine, the operator would give up waiting for a warm or idle pod and grant it in a later call."""
    for name in ("ANSWER_SECONDS", "SLICE_SECONDS"):
        idle_hadoop.operator.constants[f"kubeyarn.kube.controllers.scheduling.{name}"] = WHOLE_TEST_PATIENCE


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


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres")).running() as postgres:
        yield postgres


@pytest.fixture(scope="session")
def realm(tmp_path_factory):
    with Realm(tmp_path_factory.mktemp("realm")).running() as realm:
        yield realm


@pytest.fixture
def idle_kerberos(plane, realm, tmp_path):
    with KerberosSite(plane, tmp_path, realm).open() as site:
        yield site


@pytest.fixture
def kerberos(idle_kerberos):
    idle_kerberos.operator.start()
    return idle_kerberos
