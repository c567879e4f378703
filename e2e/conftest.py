import pytest

from e2e.kubectl import apply, kubectl, leftovers, wait


@pytest.fixture(autouse=True)
def clean_namespace():
    """Every test ends by showing that deleting its applications leaves nothing behind."""
    yield
    kubectl("delete", "yapp", "--all")
    wait(lambda: not leftovers(), leftovers)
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
