"""Which queues may be made on demand (QUEUE-6)."""

import pytest

from kubeyarn.api.queue_names import resource_name
from kubeyarn.core.queues import auto_creation, queue_placement
from kubeyarn.core.queues.configuration import AutoCreation, MappingRule
from kubeyarn.core.queues.validation import MAX_DEPTH


@pytest.fixture
def tree(story):
    story.queue("users", auto_creation=AutoCreation(1, 2))
    story.queue("teams", auto_creation=AutoCreation(2, 3))
    story.queue("red", parent="teams", auto_creation=AutoCreation(1, 3), is_auto_created=True)
    story.queue("ann", parent="red", is_auto_created=True)
    return story.cluster.tree


@pytest.mark.parametrize(
    ("asked", "path"),
    [
        ("root.users.Bob", "root.users.Bob"),
        ("users.bob", "root.users.bob"),
        ("teams.blue.bob", "root.teams.blue.bob"),
        ("teams.red.bob", "root.teams.red.bob"),
        *((each, None) for each in ("bob", "users", "users.a.b", "teams.red.ann", "teams.red.ann.x", "default.x")),
        *((f"users.{each}", None) for each in ("", "root", " a", "a\nb", "x" * 254)),
    ],
)
def test_a_client_may_name_a_new_child_of_such_a_parent(tree, asked, path):
    assert ((found := auto_creation.missing(tree, asked)) and found.path) == path


@pytest.mark.parametrize(
    ("mapping", "path"),
    [
        (MappingRule("users.%user"), "root.users.j_dot_doe"),
        (MappingRule("teams.%primary_group.%user"), "root.teams.staff.j_dot_doe"),
        (MappingRule("teams.%secondary_group.%user"), "root.teams.red.j_dot_doe"),
        (MappingRule("users.%secondary_group"), None),
        (MappingRule("users.%user", may_create=False), None),
        (MappingRule("users"), None),
    ],
)
def test_a_mapping_may_lead_to_a_new_queue(story, tree, mapping, path):
    story.queue("root", mappings=(mapping,))
    assert (
        (found := queue_placement.mapped(tree, "default", "j.doe", ["staff", "blue", "red"])) and found.path
    ) == path


def test_the_limit_counts_both_levels_and_the_parent_takes_no_application(tree):
    assert auto_creation.refusal(auto_creation.missing(tree, "teams.red.bob")) == ""
    assert "may make only 3 queues" in auto_creation.refusal(auto_creation.missing(tree, "teams.blue.bob"))
    assert "not a leaf" in queue_placement.refusal(tree["users"])


def test_no_queue_is_made_deeper_than_a_tree_may_be(story):
    parent = "root"
    for depth in range(1, MAX_DEPTH):
        parent = story.queue(f"level-{depth}", parent=parent, auto_creation=AutoCreation(2, 9)).name
    tree = story.cluster.tree
    assert auto_creation.refusal(auto_creation.missing(tree, f"{parent}.ann")) == ""
    assert "nest at most" in auto_creation.refusal(auto_creation.missing(tree, f"{parent}.red.ann"))


def test_users_whose_names_look_alike_get_different_resources():
    names = [resource_name("users", each) for each in ("ann", "Ann", "ann_", "数据", "据数", "x" * 253, "x" * 252)]
    assert names[0] == "users.ann" and len(set(names)) == len(names) and max(map(len, names)) <= 253


def test_such_a_queue_hides_no_other_and_a_whole_path_means_only_itself(story, tree):
    story.queue("root", auto_creation=AutoCreation(2, 9))
    lasting = story.queue("teams.prod", parent="teams", yarn_name="prod")
    made = story.queue("prod", is_auto_created=True)
    assert (tree.named("prod"), tree.named("root.prod")) == ([lasting], [made])
    assert auto_creation.missing(tree, "root.red.bob").path == "root.red.bob"
