"""What fuzzing and oversized inputs turned up in ids and configuration files."""

import pytest

from kubeyarn.core.records.ids import ApplicationId, ContainerId, NodeId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.errors import Malformed, Misconfigured


@pytest.mark.parametrize("text", ["", "8041", "a:", "a:1_0", "a: 1", "a:+1", "a:٣", f"a:{2**31}", "a:" + "9" * 5000])
def test_a_node_id_needs_a_port_that_a_message_can_hold(text):
    with pytest.raises(ValueError, match="is not a node id, which is HOST:PORT"):
        NodeId.parse(text)


@pytest.mark.parametrize("node", [NodeId("fd00::1", 0), NodeId("", -(2**31)), NodeId("a", 2**31 - 1)])
def test_whatever_an_agent_can_say_of_its_node_is_read_back(node):
    assert convert.from_node_id(NodeId.parse(str(node))).port == node.port


@pytest.mark.parametrize("text", [f"application_{2**63}_0001", f"application_1_{2**31}"])
def test_an_application_id_too_large_to_send_is_named(text):
    with pytest.raises(Malformed, match=f"{text} has a number that is too large"):
        convert.from_application_id(ApplicationId.parse(text))


@pytest.mark.parametrize("numbers", [f"e{2**23}_1_1_1_1", f"{2**63}_1_1_1", f"1_{2**31}_1_1", f"1_1_{2**31}_1"])
def test_a_container_id_too_large_to_send_is_refused(numbers):
    with pytest.raises(Malformed, match="too large for Hadoop's ids"):
        convert.from_container_id(ContainerId.parse(f"container_{numbers}"))


@pytest.fixture
def parse(tmp_path):
    def parse(text):
        (path := tmp_path / "core-site.xml").write_text(text)
        return site_files.parse(path)

    return parse


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'<!DOCTYPE a [<!ATTLIST b c CDATA "{"d" * 100_000}">]><a>{"<b/>" * 50}</a>', "larger than 4 MiB with"),
        (f'<!DOCTYPE a [<!ENTITY e "{"d" * 100_000}">]><a>{"&e;" * 50}</a>', "larger than 4 MiB with"),
        (
            f'<!DOCTYPE a [<!ENTITY e "{("<" + "b" * 1000 + "/>") * 100}">]><a>{"&e;" * 50}</a>',
            "larger than 4 MiB with",
        ),
        (f'<a xmlns="{"d" * 257}"/>', "namespace of more than 256"),
        (f'<a><b xmlns:c="{"d" * 257}"/></a>', "namespace of more than 256"),
    ],
    ids=["attribute defaults", "entities of text", "entities of elements", "a namespace", "a prefix"],
)
def test_a_small_file_cannot_stand_for_a_huge_tree(parse, text, words):
    with pytest.raises(Misconfigured, match=words):
        parse(text)


def test_entities_still_work_and_a_file_of_the_largest_size_is_read(parse):
    assert parse('<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>').text == "text"
    assert parse(f"<a>{'b' * (site_files.MAX_FILE_BYTES - len('<a></a>'))}</a>").tag == "a"
