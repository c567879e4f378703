import contextlib

import pytest

from tests.harness.kind import estate
from tests.harness.kind.browser import chromium
from tests.harness.kind.kubectl import apply, kubectl, leftovers, wait


def clear():
    kubectl("delete", "yapp", "--all")
    wait(lambda: not leftovers(), leftovers)


@pytest.fixture(scope="session", autouse=True)
def clean_start():
    """`make demo` leaves its example for people to look at."""
    clear()


@pytest.fixture(autouse=True)
def clean_namespace():
    """Every test ends by showing that deleting its applications leaves nothing behind."""
    yield
    clear()
    assert "Traceback" not in kubectl("-n", "kubeyarn-system", "logs", "deployment/kubeyarn").stdout


@pytest.fixture
def temporary():
    """Applies objects, and deletes them when the test is over."""
    names = []

    def temporary(*bodies):
        apply(*bodies)
        names.extend(f"{body['kind']}/{body['metadata']['name']}" for body in bodies)

    yield temporary
    if names:
        kubectl("delete", "yapp", "--all")  # A queue stays while it has any.
        kubectl("delete", "--ignore-not-found", *names)


@pytest.fixture(scope="module")
def edge():
    estate.install("java")
    with estate.edge():
        yield


@pytest.fixture(scope="module")
def hdfs(edge):
    estate.install("hadoop")
    with estate.hdfs():
        yield


@pytest.fixture(scope="module")
def job_history(hdfs):
    estate.install("history")
    with estate.job_history():
        yield


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def shell(edge, tmp_path):
    with contextlib.ExitStack() as stack:
        yield estate.Shell(stack, stack.enter_context((tmp_path / "log").open("w")))
        print((tmp_path / "log").read_text()[-8000:])
