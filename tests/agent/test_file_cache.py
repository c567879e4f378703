import os

from kubeyarn.agent.file_cache import _size_of


def test_a_folder_that_is_deleted_while_the_cache_is_measured_is_passed_over(tmp_path, monkeypatch):
    (doomed := tmp_path / "doomed").mkdir()
    (tmp_path / "file").write_bytes(bytes(100_000))
    scandir = os.scandir

    def delete_and_scan(path):
        if str(path) == str(doomed):
            doomed.rmdir()
        return scandir(path)

    monkeypatch.setattr(os, "scandir", delete_and_scan)
    assert _size_of(tmp_path) >= 100_000
    assert not doomed.exists()
