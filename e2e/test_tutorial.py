"""Follows docs/tutorial.md as a reader would: each `sh` block in turn, in one shell.

A `text` block shows what the `sh` block before it prints. Each of its lines must be a line of that output, with `...`
for any text, and with any amount of space between words.
"""

import re
import subprocess

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import kubectl

END_OF_STEP = "--- end of step ---"
# The first run builds the Spark image.
PATIENCE = 1800


def steps():
    """Gives each block of commands, with the lines that the page says it prints."""
    found = []
    page = (ROOT / "docs/tutorial.md").read_text()
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        assert language in ("sh", "text"), block
        if language == "sh":
            found.append((block, []))
        else:
            found[-1][1].extend(block.splitlines())
    return found


def shows(output, promised):
    pattern = ".*".join(map(re.escape, " ".join(promised.split()).split("...")))
    return any(re.fullmatch(pattern, " ".join(line.split())) for line in output.splitlines())


def remains():
    objects = "yq/tiny", "yq/spark", "configmap/squares", "pod/gateway", "pvc/shared", "serviceaccount/gateway"
    return kubectl("get", "--ignore-not-found", "-o", "name", *objects).stdout.split()


@pytest.fixture
def tidy():
    """Does the tutorial's own cleaning up, in case it stopped before that."""
    yield
    kubectl("delete", "yapp", "--all")
    kubectl("delete", "--ignore-not-found", "yq/tiny", "configmap/squares")
    kubectl("delete", "--ignore-not-found", "-k", "examples/spark")


@pytest.mark.long
def test_the_tutorial_prints_what_it_promises_and_leaves_nothing_behind(tidy):
    tutorial = steps()
    script = "".join(f"{commands}echo; echo '{END_OF_STEP}'\n" for commands, _ in tutorial)
    assert "make down" not in script, "the tests that follow need the cluster"

    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=ROOT,
        timeout=PATIENCE,
        check=False,
    )
    *outputs, rest = done.stdout.split(f"{END_OF_STEP}\n")
    assert done.returncode == 0, f"{tutorial[len(outputs)][0]}\n{rest[-4000:]}\n{done.stderr[-8000:]}"
    for (commands, promised), output in zip(tutorial, outputs, strict=True):
        assert [line for line in promised if not shows(output, line)] == [], f"{commands}\n{output[-8000:]}"
    assert remains() == []
