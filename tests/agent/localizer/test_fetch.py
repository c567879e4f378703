import functools
import http.server
import os
import tarfile
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer import object_stores
from kubeyarn.agent.localizer.fetch import fetch
from kubeyarn.agent.localizer.sources import Access
from kubeyarn.client import Credentials, LocalResource
from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.launches import NESTED_MOUNTS


def listing(folder):
    return sorted(str(each.relative_to(folder)) for each in folder.rglob("*") if not each.is_dir())


def test_a_file_can_be_run_and_not_changed(pod):
    (pod.shared / "a b é.sh").write_text("content")
    target = pod.fetch(pod.resource("a b é.sh"))
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("content", 0o555)


def test_a_folder_is_copied_and_an_archive_of_no_known_kind_stays_as_it_is(pod):
    (pod.shared / "tree/inner").mkdir(parents=True)
    (pod.shared / "tree/inner/data.7z").write_text("packed")
    assert listing(pod.fetch(pod.resource("tree", "ARCHIVE"))) == ["inner/data.7z"]
    pod.cache = pod.folder / "other"
    assert pod.fetch(pod.resource("tree/inner/data.7z", "ARCHIVE")).read_text() == "packed"


def test_a_pattern_unpacks_what_matches_whole_and_keeps_the_jar(pod):
    resource = replace(
        pod.zip("JOB.JAR", "lib/a.jar", "classes/B", "x/lib/c"), type="PATTERN", pattern="(?:classes/|lib/).*"
    )
    assert listing(pod.fetch(resource)) == ["JOB.JAR", "classes/B", "lib/a.jar"]


def test_a_virtual_environment_keeps_its_links(pod):
    target = pod.fetch(
        pod.tar(
            ("./", tarfile.DIRTYPE, ""),
            ("./bin/python", tarfile.SYMTYPE, "/usr/bin/python3"),
            ("./lib/a", tarfile.REGTYPE, "text"),
            ("./lib/b", tarfile.LNKTYPE, "./lib/a"),
        )
    )
    assert (str((target / "bin/python").readlink()), (target / "lib/b").read_text()) == ("/usr/bin/python3", "text")


@pytest.mark.parametrize(
    "entries",
    [
        [("../../out", tarfile.REGTYPE, "x")],
        [("up", tarfile.SYMTYPE, "../.."), ("up/out", tarfile.REGTYPE, "x")],
        [("up", tarfile.SYMTYPE, "../.."), ("up/out", tarfile.SYMTYPE, "x")],
        [("stolen", tarfile.LNKTYPE, "../../token")],
        [("up", tarfile.SYMTYPE, "../.."), ("stolen", tarfile.LNKTYPE, "up/token")],
        [("device", tarfile.CHRTYPE, "")],
    ],
)
def test_a_tar_reaches_nothing_outside_its_folder(pod, entries):
    with pytest.raises((ValueError, OSError)):
        pod.fetch(pod.tar(*entries))
    assert sorted(each.name for each in pod.folder.iterdir()) == ["cache", "mounts", "token"]
    assert (pod.folder / "token").stat().st_nlink == 1


def test_a_zip_reaches_nothing_outside_its_folder(pod):
    assert listing(pod.fetch(pod.zip("rooted.zip", "/etc/a"))) == ["etc/a"]
    pod.cache = pod.folder / "other"
    with pytest.raises(ValueError, match="outside its folder"):
        pod.fetch(pod.zip("climbing.zip", "a/../../../out"))


def test_links_on_a_volume_resolve_as_main_sees_them_and_never_to_the_token(pod):
    (pod.shared / "v2").write_text("new")
    (pod.shared / "current").symlink_to("/shared/v2")
    assert pod.fetch(replace(pod.resource("v2"), url="file:///shared/current")).read_text() == "new"
    for name, destination in {"absolute": pod.folder / "token", "relative": "../../token", "loop": "loop"}.items():
        (pod.shared / name).symlink_to(destination)
    stamp = LocalResource.of(pod.folder / "token")
    for path in (pod.folder / "token", "/../token", "/shared/absolute", "/shared/relative", "/shared/loop"):
        with pytest.raises(OSError, match=r"does not exist on a volume|too many levels"):
            pod.fetch(replace(stamp, url=f"file://{path}"))


def test_a_fifo_is_refused_rather_than_waited_for(pod):
    os.mkfifo(pod.shared / "fifo")
    with pytest.raises(OSError, match="not a plain file"):
        pod.fetch(pod.resource("fifo"))


@pytest.fixture
def web(pod):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=pod.shared)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_zip_comes_from_a_web_server(pod, web):
    pod.zip("a b.zip", "inner/file")
    assert listing(pod.fetch(LocalResource(f"http://{web}/a%20b.zip", type="ARCHIVE"))) == ["inner/file"]


def test_a_failure_names_the_file_and_the_cause_and_no_password(pod, web):
    (pod.shared / "broken.zip").write_text("not a zip")
    for resource, words in [
        (
            pod.resource("broken.zip", "ARCHIVE"),
            "file:///shared/broken.zip could not be fetched as 'it'. BadZipFile",
        ),
        (LocalResource("wasb://container/a"), "the scheme wasb is not supported"),
        (LocalResource("abfs://container/a"), "write abfs://CONTAINER@ACCOUNT"),
        (LocalResource(f"http://user:hunter2@{web}/gone"), f"http://{web}/gone could not be fetched"),
    ]:
        result = pod.run_localizer(resource)
        assert result.returncode == 1 and words in result.stderr.decode() and b"hunter2" not in result.stderr


def test_a_link_in_the_configuration_cannot_reach_the_agents_files(pod):
    (pod.folder / "token").write_text('<configuration><property name="token" value="secret"/></configuration>')
    (pod.shared / "core-site.xml").symlink_to(pod.folder / "token")
    (pod.shared / "hdfs-site.xml").write_text('<configuration><property name="a" value="${env.PATH}"/></configuration>')
    assert Configuration(pod.mounts, Path("/shared")).file_systems == {"a": "${env.PATH}"}


@pytest.mark.parametrize(
    ("settings", "region"),
    [
        ({"endpoint": "s3.eu-west-1.amazonaws.com"}, "eu-west-1"),
        ({"endpoint": "https://s3-us-gov-east-1.amazonaws.com"}, "us-gov-east-1"),
        ({"endpoint": "s3.eu-west-1.amazonaws.com", "endpoint.region": "named"}, "named"),
    ],
)
def test_an_s3_region_comes_from_the_endpoint_unless_it_is_named(pod, monkeypatch, settings, region):
    monkeypatch.delenv("AWS_REGION", raising=False)
    settings |= {"access.key": "unused", "secret.key": "unused"}  # Nothing is sent.
    site_files.write(pod.shared / "core-site.xml", {f"fs.s3a.{name}": value for name, value in settings.items()})
    store = object_stores.store_of("s3a", "", "bucket", Configuration(pod.mounts, Path("/shared")))
    assert store.config["region"] == region


def oversized(pod, name):
    """An archive whose headers promise more than is allowed. Unpacking it as told would fill the disk or the memory."""
    if name == "huge.tar":
        header = tarfile.TarInfo("file")
        header.size = 65 * 2**30
        (pod.shared / name).write_bytes(header.tobuf(tarfile.GNU_FORMAT) + bytes(2**16))
    elif name == "huge.zip":
        with zipfile.ZipFile(pod.shared / name, "w") as archive:
            archive.writestr("file", "")
            archive.filelist[0].file_size = 65 * 2**30
    else:
        with zipfile.ZipFile(pod.shared / name, "w") as archive:
            archive.writestr("file", "")
            archive.filelist *= 1_000_001
    return pod.resource(name, "ARCHIVE")


@pytest.mark.parametrize(
    ("name", "words"), [("huge.tar", "64 GiB"), ("huge.zip", "64 GiB"), ("many.zip", "1000000 entries")]
)
def test_an_archive_past_a_limit_is_refused_within_an_agents_memory(pod, name, words):
    done = pod.run_localizer(oversized(pod, name), f"--data={96 * 2**20}", "--cpu=10")
    assert done.returncode == 1 and f"more than {words}" in done.stderr.decode()


def test_a_mount_inside_another_is_found_where_it_was_put_aside(pod, monkeypatch):
    monkeypatch.setenv(NESTED_MOUNTS, '{"/shared/inner": "/kubeyarn/0"}')
    for folder, text in ((pod.shared / "inner", "covered"), (pod.mounts / "kubeyarn/0", "mounted")):
        folder.mkdir(parents=True)
        (folder / "file").write_text(text)
    (pod.shared / "link").symlink_to("inner/../inner/file")
    changed = (pod.mounts / "kubeyarn/0/file").stat().st_mtime_ns // 10**6
    assert pod.fetch(replace(pod.resource("link"), timestamp=changed)).read_text() == "mounted"


def test_a_viewfs_link_leads_to_any_file_system(pod, web):
    (pod.shared / "deep").mkdir()
    (pod.shared / "deep/a.txt").write_text("content")
    links = {"link./local": "file:///shared", "link./web/x": f"http://{web}/deep", "link./again": "viewfs://Main/local"}
    links |= {"link./loop": "viewfs://Main/loop", "linkFallback": "file:///shared/deep"}
    site_files.write(pod.shared / "core-site.xml", {f"fs.viewfs.mounttable.Main.{k}": v for k, v in links.items()})

    def fetched(path, table="Main"):
        resource = pod.resource("deep/a.txt").to_message()
        resource.resource.scheme, resource.resource.host, resource.resource.file = "viewfs", table, path
        fetch(
            resource, target := pod.cache / path[1:], Access(Configuration(pod.mounts, Path("/shared")), Credentials())
        )
        return target.read_text()

    for path in ("/a.txt", "/local/deep/a.txt", "/web/x/a.txt", "/again/deep/a.txt"):
        assert fetched(path) == "content"
    with pytest.raises(ValueError, match="more than 8 mount tables"):
        fetched("/loop/a")
    with pytest.raises(FileNotFoundError, match="no link of the mount table 'other'"):
        fetched("/a.txt", "other")
