"""A bad edit is blamed on its own queue, which stays as it was."""

import pytest

from kubeyarn.core.queues.configuration import QueueConfiguration
from kubeyarn.core.queues.validation import MAX_DEPTH, validate
from kubeyarn.core.records.resources import Resource


def queue(parent="root", percent=0, **fields):
    return QueueConfiguration(parent=parent, guarantee_percent=percent, **fields)


GOOD = {"team": queue(percent=60), "etl": queue("team", 50), "other": queue(percent=40)}


def edit(busy=(), good=GOOD, **changes):
    """The tree in force and the reason for each fault. A change to None deletes."""
    wanted = {name: configuration for name, configuration in good.items() if name not in changes}
    tree, faults = validate(wanted | {name: each for name, each in changes.items() if each}, good, set(busy))
    return tree, {name: fault.reason for name, fault in faults.items()}


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({"team": queue("etl", 60)}, {"team": "Cycle"}),
        ({"other": queue("other")}, {"other": "Cycle"}),
        ({"etl": queue("nobody")}, {"etl": "UnknownParent"}),
        ({"new": queue("nobody"), "below": queue("new")}, {"new": "UnknownParent", "below": "UnknownParent"}),
        ({"other": queue(percent=41)}, {"other": "OverGuaranteed"}),
        ({"new": queue("team", 51)}, {"new": "OverGuaranteed"}),
        ({"new": queue(yarn_name="team")}, {"new": "DuplicateName"}),
    ],
)
def test_the_last_good_tree_stays_in_force(changes, faults):
    assert edit(**changes) == (GOOD, faults)


def test_a_bad_edit_holds_up_no_other():
    tree, faults = edit(etl=queue("nobody"), other=queue(percent=10))
    assert (tree, faults) == (GOOD | {"other": queue(percent=10)}, {"etl": "UnknownParent"})


def test_a_guarantee_that_was_too_high_comes_into_force_when_its_sibling_gives_way():
    assert edit(other=queue(percent=70), team=queue(percent=30))[1] == {}


def test_thirds_that_are_rounded_up_are_still_the_whole():
    assert edit(good={}, **dict.fromkeys("abc", queue(percent=33.3334)))[1] == {}


def test_a_parent_that_cuts_its_amount_below_its_childrens_is_the_one_to_blame():
    good = {"team": queue(guarantee=Resource(memory=100)), "etl": queue("team", guarantee=Resource(memory=80))}
    assert edit(good=good, team=queue(guarantee=Resource(memory=50))) == (good, {"team": "OverGuaranteed"})
    assert edit(good=good, etl=queue("team", guarantee=Resource(memory=101))) == (good, {"etl": "OverGuaranteed"})


def test_a_deleted_queue_stays_while_it_has_applications_and_so_does_its_parent():
    tree, faults = edit(busy=["etl"], etl=None, team=None, other=None)
    assert faults == {"etl": "InUse", "team": "InUse"}
    assert {name: each.is_leaving for name, each in tree.items()} == {"etl": True, "team": True}
    assert validate({}, tree, set()) == ({}, {})


def test_a_queue_that_has_applications_cannot_become_a_parent():
    assert edit(busy=["other"], new=queue("other")) == (GOOD, {"new": "ParentInUse"})
    assert edit(new=queue("other"))[1] == {}


def test_queues_nest_only_so_deep():
    chain = {f"q{depth}": queue(f"q{depth - 1}" if depth else "root") for depth in range(MAX_DEPTH + 1)}
    tree, faults = edit(good={}, **chain)
    assert (len(tree), faults) == (MAX_DEPTH, {f"q{MAX_DEPTH}": "TooDeep"})


def test_an_amount_under_a_parent_that_has_no_guarantee_is_a_fault():
    assert edit(plain=queue(), new=queue("plain", guarantee=Resource(memory=1)))[1] == {"new": "OverGuaranteed"}
