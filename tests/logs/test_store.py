"""The log server as a process, on a folder."""

import contextlib
import json
import os
import time

import aiohttp
import pytest

from kubeyarn.agent.log_dir import LogDir
from kubeyarn.agent.uploader import Uploader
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
        self.log = folder / "log"
        self.key.write_bytes(KEY)

    @contextlib.contextmanager
    def running(self, **limits):
        with self.log.open("w") as log, log_server(self.port, self.folder, self.key, stderr=log, **limits):
            yield self

    def append(self, path, offset, piece):
        self.call("PATCH", path, data=piece, more={logs.OFFSET: str(offset)}).raise_for_status()

    def read(self, path):
        return self.call("GET", path).content

    def call(self, method, path, permit="", more=None, **options):
        headers = {"Authorization": f"Bearer {logs.permit(KEY, permit)}"} | (more or {})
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
            ("PATCH", f"{shelf()}/console"),
            ("PUT", f"{shelf(container=2)}/stderr"),
            ("PUT", f"{shelf()}/..%2F..%2Fabout.json"),
            ("PUT", "application_1_0001/0a-1/about.json"),
            ("GET", f"{shelf()}/stderr"),
            ("GET", "application_1_0001"),
        ]
        assert [store.call(*each, permit=shelf(), data=b"x").status_code for each in tries] == [204] + [401] * 7
        assert store.paths() == [f"{shelf()}/{logs.FINISHED}", f"{shelf()}/stderr"]


@pytest.mark.parametrize("length", [0, MB, MB + 128, MB + 129, 2 * MB + 256, 3 * MB + 12345])
def test_of_a_long_file_the_end_is_kept(store, length):
    data, most = b"".join(b"%07d\n" % number for number in range(length // 8 + 1))[:length], MB + 128
    with store.running(file_megabytes=1):
        store.call("PUT", f"{shelf()}/console", data=data)
        kept = store.call("GET", f"{shelf()}/console").content
    assert kept == (logs.cut_notice(length - most) if length > most else b"") + data[-most:]


def test_a_log_grows_by_pieces_and_says_where_any_are_missing(store):
    with store.running(file_megabytes=1):
        for offset, piece in ((0, b"one "), (0, b"one two "), (8, b"three"), (20, b"later")):
            store.append(f"{shelf()}/stderr", offset, piece)
        wanted = b"one two three" + logs.gap_notice(7) + b"later"
        assert store.read(f"{shelf()}/stderr") == wanted and len(store.paths()) == 2
        assert store.call("GET", f"{shelf()}/stderr", more={"Range": "bytes=15-"}).content == wanted[15:]
        assert json.loads(store.call("GET", shelf().rpartition("/")[0]).text)[1] == len(wanted)
        for number in range(5):
            store.append(f"{shelf()}/stdout", number * MB // 4, b"%d" % number * (MB // 4))
        assert store.read(f"{shelf()}/stdout") == logs.cut_notice(MB // 2) + b"".join(
            each * (MB // 4) for each in (b"2", b"3", b"4")
        )
        assert store.read(f"{shelf()}/stderr") == wanted


def test_whoever_holds_most_gives_way_oldest_first_even_after_a_restart(store):
    def write(number, namespace, pieces=1):
        store.call("PUT", f"application_1_{number:04}/0a-{number}/about.json", json={"namespace": namespace})
        for each in range(pieces):
            store.append(f"{shelf(number)}/console", each * MB, bytes(MB))

    def kept():
        return [store.read(f"{shelf(number)}/console").count(0) // MB for number in range(1, 5)]

    with store.running(megabytes=5):
        write(1, "quiet")
        write(2, "loud", 2)
        write(3, "loud", 2)
    with store.running(megabytes=5) as running:
        until(lambda: "Counted" in running.log.read_text())
        write(4, "loud", 3)
        assert kept() == [1, 0, 1, 3]
        write(4, "loud", 8)
        assert kept() == [1, 0, 0, 4] and store.read(f"{shelf(4)}/console").startswith(logs.cut_notice(4 * MB))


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


def uploading(store, folder, size=MB):
    server = {"host": "127.0.0.1", "port": store.port}
    uploader = Uploader(
        LogDir(folder), Shelf(server=server, path=shelf(), permit=logs.permit(KEY, shelf()), bytes=size)
    )
    uploader.start()
    return uploader


def finish(store, uploader):
    uploader.finish()
    uploader.join()
    rows = map(json.loads, store.call("GET", shelf().rpartition("/")[0]).text.splitlines())
    return {path.rpartition("/")[2]: store.read(path) for path, *_ in rows}


def test_an_agent_sends_files_as_they_grow_and_loses_nothing_to_rotation(store, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    with store.running():
        uploader = uploading(store, folder)
        with (folder / "syslog").open("wb", buffering=0) as first:
            first.write(b"first\n")
            (folder / "status").write_bytes(b"old\n")
            uploader.hurry()
            until(lambda: store.read(f"{shelf()}/syslog") == b"first\n")
            (folder / "syslog").unlink()
            first.write(b"second\n")
        (folder / "syslog").write_bytes(b"third\n")
        (folder / "status").write_bytes(b"written anew\n")
        assert finish(store, uploader) == {"syslog": b"first\nsecond\nthird\n", "status": b"old\nwritten anew\n"}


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
        kept = finish(store, uploading(store, folder, 1008))
    assert kept.pop(logs.LEFT_OUT).startswith(b"link: it is a link")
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
            archive = Archive(session, f"127.0.0.1:{store.port}", logs.permit(KEY))
            [former] = await archive.former(ApplicationId(1, 1))
            [file] = await archive.files(former)
            assert [chunk async for chunk in archive.read(former, file, 1)] == [b"aid\n"]
    assert (former.profile.user, former.profile.acls, former.queue) == ("ann", {Access.VIEW: "bob"}, "batch")
    assert file[:4] == ("container_1_0001_01_000001", "node-a", "console", 5)
