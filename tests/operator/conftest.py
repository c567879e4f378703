import asyncio

import pytest

from conformance.target import Target
from tests.support.control_plane import installed
from tests.support.hadoop_site import HadoopSite
from tests.support.site import Site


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
    """The conformance suite's builders, for what only kubeyarn does."""
    owner, stranger = hadoop.environment("owner", "create"), hadoop.environment("stranger")

    async def admin(action):
        await asyncio.to_thread(hadoop.actions[action])

    async with hadoop.client(owner) as yarn, hadoop.client(stranger) as other:
        target = Target(
            yarn, other, hadoop.user_name("stranger"), hadoop.name, hadoop.shared, hadoop.kubelet.node, admin
        )
        yield target
        for channel in target.channels:
            channel.close()
