"""`kubeyarn` as people install and call it."""

import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.harness.checkout import ROOT
from tests.harness.control_plane import ControlPlane, write_kubeconfig
from tests.harness.manifests import group
from tests.harness.ports import free_port
from tests.harness.site import Site
from tests.harness.waiting import until


def kubeyarn(*arguments):
    command = [sys.executable, "-c", "from kubeyarn.cli.main import app; app()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def assert_refused(result, words):
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert kubeyarn("--version").stdout == f"kubeyarn {version}\n"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("leaseSecs: 5", "leaseSecs: Extra inputs are not permitted"),
        ("capacity: {memory: 512m, vcores: 1}", "capacity.memory"),
        ("stopGraceSeconds: -1", "stopGraceSeconds: Input should be greater than 0"),
        ("hadoop: {kmsAuthority: text}", "hadoop.kmsAuthority: Value error, there is no certificate"),
        ("nodeManagers: {addresses: [127.0.0.1]}", "settings.nodeManagers needs Hadoop RPC"),
        ("- a", "the file"),
        ("a: [", "cannot be read"),
    ],
)
def test_wrong_settings_are_named(plane, tmp_path, settings, words):
    (tmp_path / "settings.yaml").write_text(settings)
    assert_refused(
        kubeyarn("operator", "--kubeconfig", plane.kubeconfig, "--config", tmp_path / "settings.yaml"), words
    )


def test_a_start_that_cannot_work_says_why(plane, tmp_path):
    def start(kubeconfig, *flags):
        return kubeyarn("operator", "--kubeconfig", kubeconfig, *flags)

    assert_refused(start(tmp_path / "nothing"), "no usable kubeconfig")
    assert_refused(start(plane.kubeconfig, "--context", "other"), "no usable kubeconfig")
    assert_refused(start(plane.kubeconfig, "-n", "kubeyarn-system"), "the operator's own")
    assert_refused(start(write_kubeconfig(tmp_path / "a", plane.server, "wrong", plane.authority)), "Unauthorized")
    assert_refused(start(write_kubeconfig(tmp_path / "b", f"http://127.0.0.1:{free_port()}", "t")), "cannot be reached")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """This checkout as it is now, as a git repository somewhere else."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "operator", folder / "operator", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=0"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "checkout"]):
        subprocess.run([*git, *step], check=True)
    return folder


@pytest.mark.long
@pytest.mark.parametrize("form", ["wheel", "git"])
def test_installed_elsewhere_it_runs_an_application_on_an_empty_cluster(source, tmp_path, form):
    def pip(*arguments):
        subprocess.run([sys.executable, "-m", "pip", "-q", *arguments], check=True)

    package = f"git+{source.as_uri()}"
    if form == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, source)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    pip("--python", tmp_path / "venv/bin/python", "install", "--no-compile", package)

    with ControlPlane(tmp_path).running() as plane:

        def run(*arguments):
            command = [tmp_path / "venv/bin/kubeyarn", *arguments]
            environment = {"KUBECONFIG": str(plane.kubeconfig)}
            return subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True)

        assert "run kubeyarn install-crds" in run("operator").communicate()[1]
        assert "yarnqueues.kubeyarn.io is up to date" in run("install-crds").communicate()[1]
        until(lambda: plane.api.send("GET", plane.api.path("YarnQueue")).ok)
        status = {"allocatable": {"memory": "1Gi", "cpu": "4"}, "conditions": [{"type": "Ready", "status": "True"}]}
        plane.api.create({"kind": "Node", "metadata": {"name": "node-a"}, "status": status})
        with Site(plane, tmp_path).open() as site, run("operator", "-n", site.name) as operator:
            try:
                site.submit(groups=[group("exit", "0", count=3)])
                site.application(state="FINISHED", finalStatus="SUCCEEDED")
            finally:
                operator.terminate()
                log = operator.communicate()[1]
        assert operator.returncode == 0, log


@pytest.mark.parametrize(("command", "words"), [("env", "env takes none"), ("operator", "give it after operator")])
def test_a_namespace_before_a_command_that_cannot_use_it_is_refused(command, words):
    assert words in kubeyarn("-n", "team", command).stderr


@pytest.mark.parametrize(
    ("exempt", "is_direct"), [("example.com", False), ("127.0.0.1", True), ("a.example, 127.0.0.0/8", True)]
)
def test_no_proxy_exempts_the_api_server_by_its_name_or_its_network(plane, monkeypatch, exempt, is_direct):
    for name in ("https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert (kubeyarn("apps", "--kubeconfig", plane.kubeconfig).returncode == 0) == is_direct
