"""What a release is made of."""

import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest

from tests.harness.checkout import ROOT, tool


def dist(number, folder):
    command = [sys.executable, "-m", "tools.dist", number, "registry.example/kubeyarn", folder]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_packaged_chart_names_the_released_image_and_the_wheel_has_the_wrapper(tmp_path):
    assert "set the versions" in dist("99.0.0", tmp_path).stderr
    number = version("kubeyarn")
    assert dist(number, tmp_path).returncode == 0
    rendered = subprocess.check_output(
        [tool("helm"), "template", "-n", "own", tmp_path / f"kubeyarn-{number}.tgz"], text=True
    )
    assert f'image: "registry.example/kubeyarn:{number}"' in rendered and "localhost/kubeyarn" not in rendered
    with zipfile.ZipFile(tmp_path / f"kubeyarn-{number}-py3-none-any.whl") as wheel:
        assert "kubeyarn/agent/wrapper.sh" in wheel.namelist()


@pytest.mark.long
def test_all_that_the_image_installs_has_a_wheel_for_arm64(tmp_path):
    """The image has no compiler for these. Debian 12 has glibc 2.36."""
    platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 37))]
    command = [sys.executable, "-m", "pip", "download", "-q", "-d", tmp_path]
    command += ["--only-binary=:all:", "--python-version=3.11"]
    files = [f"--requirement={ROOT}/requirements/{name}.txt" for name in ("operator", "build")]
    subprocess.run([*command, *(f"--platform={each}_aarch64" for each in platforms), *files], check=True)
    assert list(tmp_path.glob("hdfs_native*aarch64.whl")) and not list(tmp_path.glob("*x86_64.whl"))


@pytest.mark.parametrize(("own", "is_taken"), [("0.20.0", False), ("0.31.0", True), ("0.100.1-alpha", True)])
def test_a_kind_on_the_path_is_taken_only_if_it_is_new_enough(tmp_path, monkeypatch, own, is_taken):
    (kind := tmp_path / "kind").write_text(f"#!/bin/sh\necho {own}\n")
    kind.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert (subprocess.check_output([ROOT / "e2e/tools", "kind"], text=True) == f"{kind}\n") == is_taken
