"""`make conformance`'s rules, against pods that are local processes."""

import re
import sys

from conformance import driver, suite
from tests.support.control_plane import ROOT


def test_every_rule_passes_or_differs_as_the_docs_say(idle_hadoop):
    site = idle_hadoop
    site.operator.start(**driver.SETTINGS)
    users = site.environment("analyst", "create"), site.environment("stranger")
    plan = suite.Plan(*users, site.user_name("stranger"), site.name, str(site.shared))
    with site.default_queue():
        results = driver.drive([sys.executable], plan, site.operator.restart)
    departures = (ROOT / "docs/hadoop.md").read_text().partition("## Departures")[2].partition("\n## ")[0]
    documented = set(re.findall(r"^\| ([A-Z]+-\d+) \|.*\| differs \|$", departures, re.MULTILINE))
    assert results == {rule: "differs" if rule in documented else "pass" for rule in suite.STEADY | suite.RESTARTING}
