import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kubeyarn.api.values import megabytes, seconds
from kubeyarn.core.model.container import Master, Member
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.client.metadata import container_name, pod_name
from kubeyarn.kube.convert.application_status import from_ranges, to_ranges
from kubeyarn.kube.pods.requests import pod_total

seeded = settings(derandomize=True, max_examples=100)
LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"


@pytest.mark.parametrize(("text", "mb"), [("64Mi", 64), ("1.5Gi", 1536), ("1G", 954), ("1025Ki", 2)])
def test_memory_is_rounded_up_to_whole_megabytes(text, mb):
    assert megabytes(text) == mb


@pytest.mark.parametrize(("duration", "total"), [(90, 90), ("90s", 90), ("1h30m", 5400), ("1d1s", 86401)])
def test_durations(duration, total):
    assert seconds(duration) == total


@seeded
@given(st.sets(st.integers(0, 40)))
def test_indexes_are_read_back_from_their_ranges(indexes):
    assert from_ranges(to_ranges(indexes)) == indexes


def test_ranges_are_compact():
    assert to_ranges({0, 1, 2, 3, 7}) == "0-3,7"


@seeded
@given(st.from_regex(rf"{LABEL}(\.{LABEL}){{0,2}}", fullmatch=True), st.from_regex(LABEL, fullmatch=True))
def test_any_name_gives_distinct_host_names(application, group):
    roles = [Master(1), Member(group, 1, 11), Member(group, 11, 1), Member(group + "x", 1, 11)]
    names = [container_name(application, uid, role) for uid in "ab" for role in roles]
    names += [pod_name(application, uid) for uid in "ab"]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(LABEL, name) for name in names)


def test_a_pod_takes_what_runs_together_or_its_hungriest_init_container():
    def asking(memory, cpu, **fields):
        return {"resources": {"requests": {"memory": memory, "cpu": cpu}}, **fields}

    spec = {
        "initContainers": [asking("10Mi", "100m", restartPolicy="Always"), asking("500Mi", "100m")],
        "containers": [asking("100Mi", 1), asking("100Mi", "0.5")],
        "overhead": {"memory": "1Mi"},
    }
    assert pod_total(spec) == Resource(memory=511 * 2**20, cpu=1600)
