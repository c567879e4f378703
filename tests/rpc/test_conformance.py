"""`make conformance`'s rules, against pods that are local processes."""

import re
import sys

from e2e.conformance import driver, queues, suite
from tests.harness.checkout import ROOT
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.manifests import queue


def test_every_rule_passes_or_differs_as_the_docs_say(idle_web):
    site = idle_web
    for body in (queue("default", submissions={"podTemplate": TEMPLATE}), *queues.manifests(TEMPLATE)):
        site.api.create(body)
    site.operator.start(**driver.SETTINGS)
    users = site.environment("analyst", "create"), site.environment("stranger", "create")
    plan = suite.Plan(*users, site.user_name("stranger"), queues.STEADY, str(site.shared), site.kubelet.node)
    results = driver.drive([sys.executable], plan, site.actions)
    departures = (ROOT / "docs/reference/hadoop-rpc.md").read_text().partition("## Departures")[2].partition("\n## ")[0]
    documented = set(re.findall(r"^\| ([A-Z]+-\d+) \|.*\| differs \|$", departures, re.MULTILINE))
    assert {rule: each.word for rule, each in results.items()} == {
        rule: "differs" if rule in documented else "pass" for rule in suite.RULES
    }
