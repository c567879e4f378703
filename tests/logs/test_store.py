"""The log server as a process, on a folder."""

import contextlib
import json
import os
import time

import aiohttp
import pytest

from kubeyarn.agent.log_dir import LogDir
from kubeyarn.core import logs
from kubeyarn.core.acls import Access
from kubeyarn.core.ids import ApplicationId
from kubeyarn.hadoop.proto.own_pb2 import Shelf
from kubeyarn.logs.archive import Archive
from tests.support.control_plane import free_port
from tests.support.waiting import until
from tests.support.web_site import call, log_server

KEY, MB = b"key", 2**20


def shelf(number=1, container=1):
    return f"application_1_{number:04}/0a-{number}/container_1_{number:04}_01_{container:06}/node-a"


class Store:
    def __init__(self, folder):
        self.port, self.folder, self.key = free_port(), folder / "store", folder / "key"
        self.key.write_bytes(KEY)

    @contextlib.contextmanager
    def running(self, **limits):
        with log_server(self.port, self.folder, self.key, **limits):
            yield self

    def call(self, method, path, permit="", **options):
        headers = {"Authorization": f"Bearer {logs.permit(KEY, permit)}"}
        return call(method, f"http://127.0.0.1:{self.port}/logs/{path}", headers=headers, **options)

    def paths(self):
        return sorted(str(each.relative_to(self.folder / "v1")) for each in self.folder.rglob("*") if each.is_file())


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_an_agents_permit_only_puts_files_on_its_own_shelf(store):
    with store.running():
        tries = [
            ("PUT", f"{shelf()}/stderr"),
            ("PUT", f"{shelf()}/console"),
            ("PUT", f"{shelf(container=2)}/stderr"),
            ("PUT", f"{shelf()}/..%2F..%2Fabout.json"),
            ("PUT", "application_1_0001/0a-1/about.json"),
            ("GET", f"{shelf()}/stderr"),
            ("GET", "application_1_0001"),
        ]
        assert [store.call(*each, permit=shelf(), data=b"x").status_code for each in tries] == [204] + [401] * 6
        assert store.paths() == [f"{shelf()}/stderr"]


@pytest.mark.parametrize("length", [0, MB, MB + 128, MB + 129, 2 * MB + 256, 3 * MB + 12345])
def test_of_a_long_file_the_end_is_kept(store, length):
    data, most = b"".join(b"%07d\n" % number for number in range(length // 8 + 1))[:length], MB + 128
    with store.running(file_megabytes=1):
        store.call("PUT", f"{shelf()}/console", data=data)
        kept = store.call("GET", f"{shelf()}/console").content
    assert kept == (logs.cut_notice(length - most) if length > most else b"") + data[-most:]


def test_the_oldest_applications_make_room_and_one_alone_cannot_pass_the_size(store):
    with store.running(megabytes=3):
        for number in (1, 2, 3):
            store.call("PUT", f"{shelf(number)}/console", data=bytes(MB))
        for _ in ("when it is told to stop", "when it has"):
            store.call("PUT", f"{shelf(1)}/more", data=bytes(MB))
        assert store.paths() == [f"{shelf(1)}/console", f"{shelf(1)}/more", f"{shelf(3)}/console"]
        refused = store.call("PUT", f"{shelf(1)}/most", data=bytes(2 * MB))
        assert (refused.status_code, "raise logs.sizeGi" in refused.text, len(store.paths())) == (403, True, 3)


def test_old_files_go_but_not_what_says_who_may_read_the_newer_ones(store):
    abouts = [f"application_1_000{number}/0a-{number}/about.json" for number in (1, 2)]
    with store.running():
        for path in (*abouts, f"{shelf(1)}/console", f"{shelf(2)}/console"):
            store.call("PUT", path, data=b"{}")
        for path in store.paths():
            os.utime(store.folder / "v1" / path, (0, time.time() - 8 * 86400))
        store.call("PUT", f"{shelf(2, 2)}/console", data=b"new")
    with store.running():
        until(lambda: store.paths() == [abouts[1], f"{shelf(2, 2)}/console"], store.paths)


def test_an_agent_keeps_small_files_whole_under_safe_names_and_follows_no_link(store, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    files = {
        "stderr": b"short",
        "stdout": b"a" * 900 + b"end",
        "gc log\x1b": b"b" * 2000,
        "console": b"own",
        "empty": b"",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    (folder / "link").symlink_to(store.key)
    os.mkfifo(folder / "fifo")
    with store.running():
        server = {"host": "127.0.0.1", "port": store.port}
        LogDir(folder).keep(Shelf(server=server, path=shelf(), permit=logs.permit(KEY, shelf()), bytes=1008))
        kept = {path.rpartition("/")[2]: store.call("GET", path).content for path in store.paths()}
    assert kept == {
        "stderr": b"short",
        "stdout": logs.cut_notice(403) + b"a" * 497 + b"end",
        "gc_log_-" + logs.kept_name("gc log\x1b")[-8:]: logs.cut_notice(1500) + b"b" * 500,
        "console-" + logs.kept_name("console")[-8:]: b"own",
        "empty": b"",
    }


async def test_the_first_layout_opens(store):
    """As docs/logs.md gives it. Later versions must pass this unchanged."""
    about = {"namespace": "etl", "user": "ann", "name": "nightly", "acls": {"view": "bob"}, "queue": "batch"}
    (store.folder / "v1" / shelf()).mkdir(parents=True)
    (store.folder / "v1/application_1_0001/0a-1/about.json").write_text(json.dumps(about))
    (store.folder / "v1" / shelf() / "console").write_text("said\n")
    with store.running():
        async with aiohttp.ClientSession() as session:
            archive = Archive(session, f"127.0.0.1:{store.port}", KEY)
            [former] = await archive.former(ApplicationId(1, 1))
            [file] = await archive.files(former)
            assert [chunk async for chunk in archive.read(former, file, 1)] == [b"aid\n"]
    assert (former.profile.user, former.profile.acls, former.queue) == ("ann", {Access.VIEW: "bob"}, "batch")
    assert file[:4] == ("container_1_0001_01_000001", "node-a", "console", 5)
