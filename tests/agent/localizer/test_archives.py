"""An archive unpacks as it does on a NodeManager, or its fetch fails."""

import gzip
import io
import struct
import tarfile
import time
import zipfile
import zlib

import pytest

THEN = 1_600_000_000


def tar(*names):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.mtime, entry.type = THEN, tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
            entry.size = len(name) * entry.isfile()
            archive.addfile(entry, io.BytesIO(name.encode()))
    return data.getvalue()


def packed(name="a", extra=b"", **options):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        entry = zipfile.ZipInfo(name, time.localtime(THEN)[:6])
        entry.extra, entry.compress_type = extra, zipfile.ZIP_DEFLATED
        with archive.open(entry, "w", **options) as file:
            file.write(b"content")
    return data.getvalue()


def changed(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


@pytest.fixture
def unpack(pod):
    def unpack(name, data):
        (pod.shared / name).write_bytes(data)
        folder = pod.fetch(pod.resource(name, "ARCHIVE"))
        return {str(each.relative_to(folder)): each.stat().st_mtime for each in folder.rglob("*")}

    return unpack


THREE = tar("a", "b", "c")


def test_every_member_of_a_gzip_file_is_read(unpack):
    assert unpack("a.tgz", gzip.compress(THREE[:1024]) + gzip.compress(THREE[1024:])).keys() == set("abc")


def test_a_tar_keeps_the_times_of_its_files_and_folders(unpack):
    assert unpack("a.tar", tar("d/", "d/a", "d/a")) == {"d": THEN, "d/a": THEN}


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.tar", changed(THREE, 1024), "header at byte 1024 is damaged"),
        ("a.tar", THREE[:1100], "is damaged"),
        ("a.tar", THREE[:1024] + bytes(512) + THREE[1536:], "more follows the mark of its end"),
        ("a.tar", THREE + THREE, "more follows the mark of its end"),
        ("a.tgz", changed(gzip.compress(THREE), -6), "CRC check failed"),
        ("a.tgz", gzip.compress(THREE)[:-4], "ended before"),
        ("a.zip", packed()[:-10], "damaged"),
        ("a.zip", changed(packed(), packed().index(b"PK\1\2") + 16), "Bad CRC"),
        ("a.zip", changed(packed(), packed().index(b"PK\1\2") + 8), "is encrypted"),
        ("a.zip", packed("cafX").replace(b"cafX", b"caf\x82"), "not named in UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_archive_is_never_half_unpacked_in_silence(unpack, name, data, words):
    with pytest.raises((OSError, EOFError, tarfile.TarError, zipfile.BadZipFile), match=words):
        unpack(name, data)


def extra(tag, data):
    return struct.pack("<HH", tag, len(data)) + data


ASCII = "donnXXes/cafXX.txt"


@pytest.mark.parametrize(
    ("data", "name", "changed_at"),
    [
        (packed(ASCII).replace(b"XX", "é".encode()), "données/café.txt", THEN),
        (packed("cafe", extra(0x7075, struct.pack("<BI", 1, zlib.crc32(b"cafe")) + "café".encode())), "café", THEN),
        (packed("from\\windows"), "from/windows", THEN),
        (packed(extra=extra(0x5455, struct.pack("<Bi", 1, 12345))), "a", 12345),
        (packed(force_zip64=True), "a", THEN),
        (b"#!/bin/sh\n" + packed(), "a", THEN),
    ],
    ids=["UTF-8 with no flag", "Info-ZIP's name", "PowerShell", "Unix times", "zip64", "after a script"],
)
def test_a_zip_keeps_its_names_and_times(unpack, data, name, changed_at):
    assert unpack("a.zip", data)[name] == changed_at


@pytest.mark.long
def test_a_zip_of_100_000_entries_fits_in_an_agents_memory(pod):
    with zipfile.ZipFile(pod.shared / "env.jar", "w") as archive:
        for number in range(100_000):
            archive.writestr(f"lib/python3.11/site-packages/package/module_{number:06}.py", "")
    # Only the last is written out, since it is the index that took the memory.
    pod.run_localizer(pod.resource("env.jar", "PATTERN", ".*099999.py"), f"--data={48 * 2**20}").check_returncode()
    assert [each.name for each in pod.cache.rglob("*.py")] == ["module_099999.py"]
