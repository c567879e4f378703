import aiohttp
import pytest

from kubeyarn.kube.client.api import Client


@pytest.fixture
async def client(idle_site):
    """The operator's own client of the API server, behind the site's proxy."""
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {idle_site.plane.token}"}) as session:
        yield Client(session, idle_site.proxy.server)
