"""The log server as a process, on a folder."""

import contextlib
import json
import os
import time

import aiohttp
import pytest

from kubeyarn import s3
from kubeyarn.agent.logs.log_dir import LogDir
from kubeyarn.agent.logs.uploader import Uploader
from kubeyarn.core.records import logs
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop.proto.own_pb2 import LogFolder
from kubeyarn.logs.archive import Archive
from tests.harness.files import file_sizes
from tests.harness.ports import free_port
from tests.harness.waiting import until
from tests.harness.web_site import call, log_server

KEY, MB = b"key", 2**20


def log_folder(number=1, container=1):
    return f"application_1_{number:04}/0a-{number}/container_1_{number:04}_01_{container:06}/node-a"


class Store:
    def __init__(self, folder):
        self.port, self.folder, self.key = free_port(), folder / "store", folder / "key"
        self.log = folder / "log"
        self.key.write_bytes(KEY)

    @contextlib.contextmanager
    def running(self, **limits):
        limits = {"history": self.folder.with_name("history")} | limits
        with self.log.open("w") as log, log_server(self.port, self.folder, self.key, stderr=log, **limits):
            yield self

    def append(self, path, offset, piece):
        self.call("PATCH", path, data=piece, more={logs.OFFSET: str(offset)}).raise_for_status()

    def read(self, path):
        return self.call("GET", path).content

    def call(self, method, path, token_for="", more=None, **options):
        headers = {"Authorization": f"Bearer {logs.upload_token(KEY, token_for)}"} | (more or {})
        return call(method, f"http://127.0.0.1:{self.port}/logs/{path}", headers=headers, **options)

    def paths(self):
        return sorted(str(each.relative_to(self.folder / "v1")) for each in file_sizes(self.folder))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_an_agents_upload_token_only_puts_files_in_its_own_log_folder(store):
    with store.running():
        tries = [
            ("PUT", f"{log_folder()}/stderr"),
            ("PUT", f"{log_folder()}/console"),
            ("PATCH", f"{log_folder()}/console"),
            ("PUT", f"{log_folder(container=2)}/stderr"),
            ("PUT", f"{log_folder()}/..%2F..%2Fabout.json"),
            ("PUT", "application_1_0001/0a-1/about.json"),
            ("GET", f"{log_folder()}/stderr"),
            ("GET", "application_1_0001"),
        ]
        statuses = [store.call(*each, token_for=log_folder(), data=b"x").status_code for each in tries]
        assert statuses == [204] + [401] * 7
        assert store.paths() == [f"{log_folder()}/{logs.FINISHED}", f"{log_folder()}/stderr"]


@pytest.mark.parametrize("length", [0, MB, MB + 128, MB + 129, 2 * MB + 256, 3 * MB + 12345])
def test_of_a_long_file_the_end_is_kept(store, length):
    data, most = b"".join(b"%07d\n" % number for number in range(length // 8 + 1))[:length], MB + 128
    with store.running(file_megabytes=1):
        store.call("PUT", f"{log_folder()}/console", data=data)
        kept = store.call("GET", f"{log_folder()}/console").content
    assert kept == (logs.cut_notice(length - most) if length > most else b"") + data[-most:]


def test_a_log_grows_by_pieces_and_says_where_any_are_missing(store):
    with store.running(file_megabytes=1):
        for offset, piece in ((0, b"one "), (0, b"one two "), (8, b"three"), (20, b"later")):
            store.append(f"{log_folder()}/stderr", offset, piece)
        wanted = b"one two three" + logs.gap_notice(7) + b"later"
        assert store.read(f"{log_folder()}/stderr") == wanted and len(store.paths()) == 2
        assert store.call("GET", f"{log_folder()}/stderr", more={"Range": "bytes=15-"}).content == wanted[15:]
        assert json.loads(store.call("GET", log_folder().rpartition("/")[0]).text)[1] == len(wanted)
        for number in range(5):
            store.append(f"{log_folder()}/stdout", number * MB // 4, b"%d" % number * (MB // 4))
        assert store.read(f"{log_folder()}/stdout") == logs.cut_notice(MB // 2) + b"".join(
            each * (MB // 4) for each in (b"2", b"3", b"4")
        )
        assert store.read(f"{log_folder()}/stderr") == wanted


def test_logs_leave_space_for_a_history_on_their_volume(store):
    with store.running(megabytes=2, history=None):
        until(lambda: list(store.folder.glob("history/*-wal")))
        for piece in range(2):
            store.append(f"{log_folder()}/console", piece * MB, bytes(MB))
        assert store.read(f"{log_folder()}/console").count(0) == MB


def test_whoever_uses_most_is_evicted_oldest_first_even_after_a_restart(store):
    def write(number, namespace, pieces=1):
        store.call("PUT", f"application_1_{number:04}/0a-{number}/about.json", json={"namespace": namespace})
        for each in range(pieces):
            store.append(f"{log_folder(number)}/console", each * MB, bytes(MB))

    def kept():
        return [store.read(f"{log_folder(number)}/console").count(0) // MB for number in range(1, 5)]

    with store.running(megabytes=5):
        write(1, "quiet")
        write(2, "loud", 2)
        write(3, "loud", 2)
    with store.running(megabytes=5) as running:
        until(lambda: "Counted" in running.log.read_text())
        write(4, "loud", 3)
        assert kept() == [1, 0, 1, 3]
        write(4, "loud", 8)
        assert kept() == [1, 0, 0, 4] and store.read(f"{log_folder(4)}/console").startswith(logs.cut_notice(4 * MB))


def test_old_files_go_but_not_what_says_who_may_read_the_newer_ones(store):
    abouts = [f"application_1_000{number}/0a-{number}/about.json" for number in (1, 2)]
    with store.running():
        until(lambda: "Counted" in store.log.read_text())  # The first sweep must not see the files while they age.
        for path in (*abouts, f"{log_folder(1)}/console", f"{log_folder(2)}/console"):
            store.call("PUT", path, data=b"{}")
        for path in store.paths():
            os.utime(store.folder / "v1" / path, (0, time.time() - 8 * 86400))
        store.call("PUT", f"{log_folder(2, 2)}/console", data=b"new")
    with store.running():
        until(lambda: store.paths() == [abouts[1], f"{log_folder(2, 2)}/console"], store.paths)


def uploading(store, folder, size=MB):
    server = {"host": "127.0.0.1", "port": store.port}
    uploader = Uploader(
        LogDir(folder),
        LogFolder(server=server, path=log_folder(), upload_token=logs.upload_token(KEY, log_folder()), bytes=size),
    )
    uploader.start()
    return uploader


def finish(store, uploader):
    uploader.finish()
    uploader.join()
    rows = map(json.loads, store.call("GET", log_folder().rpartition("/")[0]).text.splitlines())
    return {path.rpartition("/")[2]: store.read(path) for path, *_ in rows}


def test_an_agent_sends_files_as_they_grow_and_loses_nothing_to_rotation(store, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    with store.running():
        uploader = uploading(store, folder)
        with (folder / "syslog").open("wb", buffering=0) as first:
            first.write(b"first\n")
            (folder / "status").write_bytes(b"old\n")
            uploader.hurry()
            until(lambda: store.read(f"{log_folder()}/syslog") == b"first\n")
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
    """As docs/reference/logs.md gives it. Later versions must pass this unchanged."""
    about = {"namespace": "etl", "user": "ann", "name": "nightly", "acls": {"view": "bob"}, "queue": "batch"}
    (store.folder / "v1" / log_folder()).mkdir(parents=True)
    (store.folder / "v1/application_1_0001/0a-1/about.json").write_text(json.dumps(about))
    (store.folder / "v1" / log_folder() / "console").write_text("said\n")
    with store.running():
        async with aiohttp.ClientSession() as session:
            archive = Archive(session, f"127.0.0.1:{store.port}", logs.upload_token(KEY))
            [former] = await archive.former(ApplicationId(1, 1))
            [file] = await archive.files(former)
            assert [chunk async for chunk in archive.read(former, file, 1)] == [b"aid\n"]
    assert (former.profile.user, former.profile.acls, former.queue) == ("ann", {Access.VIEW: "bob"}, "batch")
    assert file[:4] == ("container_1_0001_01_000001", "node-a", "console", 5)


def test_an_s3_store_of_ones_own_that_is_away_at_the_start_has_no_region(monkeypatch):
    for name in ("AWS_REGION", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    assert s3.region_of("bucket") is None
