import json

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import cluster


@pytest.mark.long
def test_a_short_soak_breaks_no_promise_and_its_checker_finds_the_planted_faults():
    done = cluster("exec", "python", "-m", "e2e.soak", "--short", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((ROOT / "build/soak-short.json").read_text())
    assert report["violations"] == []
    lost = "is stored with exit status -100, but it ended by itself with 0"
    assert [each.split(" ", 1)[1] for each in report["plantedFaultFoundAs"]] == ["ran 2 times", "had 2 pods", lost]
    assert len(report["faults"]) == 9 and report["oldAttemptsRefused"]
