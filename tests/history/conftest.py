import aiohttp
import msgspec
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from kubeyarn.history.client import History
from kubeyarn.history.store.bounds import Bounds
from kubeyarn.history.store.collector import Collector
from kubeyarn.history.store.database import Database
from kubeyarn.history.store.server import HistoryServer
from kubeyarn.logs.archive import Archive

LOG_KEY = b"the key of the logs"


class Store:
    """The routes of the history and the collector, on a real database."""

    log_key = LOG_KEY

    def __init__(self, database, bounds, session, server):
        self.database, self.bounds, self.session, self.url = database, bounds, session, server.make_url
        self._history = History(Archive(session, f"127.0.0.1:{server.port}", "").post)
        self.read = self._history.read

    async def write(self, *records):
        await self._history.write([msgspec.json.encode(each) for each in records])

    async def sweep(self, bounds):
        while await self.database.write(bounds.sweep):
            pass


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    is_embedded = request.param == "sqlite"
    made = (
        Database.embedded(tmp_path)
        if is_embedded
        else Database.postgresql(request.getfixturevalue("postgres").new_database())
    )
    yield made
    made.engine.dispose()


@pytest.fixture
def bounds():
    return Bounds(2**30, 90 * 86400)


@pytest.fixture
async def store(database, bounds):
    app = web.Application(client_max_size=2**21)
    app.add_routes([*HistoryServer(database, bounds).routes, *Collector(database, bounds, lambda: LOG_KEY).routes])
    async with TestServer(app, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        yield Store(database, bounds, session, server)
