"""Either scheduler's file, as people save it."""

import re

import pytest
import yaml

from tests.harness.checkout import ROOT

EXAMPLES = ROOT / "examples/import"
FILES = pytest.mark.parametrize("name", ["capacity-scheduler.xml", "fair-scheduler.xml"])


@FILES
def test_the_examples_give_the_queues_of_their_yaml_with_nothing_lost(imported, name):
    result = imported((EXAMPLES / name).read_bytes())
    bodies = yaml.safe_load_all((EXAMPLES / "queues.yaml").read_text())
    assert (result.specs, result.stderr) == ({body["metadata"]["name"]: body["spec"] for body in bodies}, "")


@FILES
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").replace("<!--", "<!-- é").encode("latin-1"),
        lambda text: re.sub(r">(\d+)<", r">\n\t \1.0\n  <", text),
        lambda text: re.sub(r">(airflow engineers)<", r"><![CDATA[\1]]><", text),
        lambda text: re.sub(r">(airflow engineers)<", r">\n      \1\n    <", text),
        lambda text: re.sub(r"<(configuration|allocations)>", r'<\1 xmlns="urn:example">', text),
    ],
    ids=["Windows", "UTF-16", "Latin-1", "numbers on their own lines", "CDATA", "an indented ACL", "a namespace"],
)
def test_another_way_of_saving_it_gives_the_same(imported, name, save):
    text = (EXAMPLES / name).read_text()
    assert imported(save(text)).stdout == imported(text).stdout != ""


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is not well-formed XML"),
        ("<configuration>\n<property>\n</configuration>", "line 3"),
        ("<project/>", "it begins with <project>"),
        ("<configuration/>", "does not set yarn.scheduler.capacity.root.queues"),
        ('<configuration><include href="gone.xml"/></configuration>', "includes 'gone.xml', which is not there"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><allocations>&e10;</allocations>', "with its DOCTYPE's entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><allocations>&e;</allocations>', "undefined entity"),
        ("<allocations>" + '<queue name="q">' * 5000 + "</queue>" * 5000 + "</allocations>", "more than 32 deep"),
        ("<allocations>" + "".join(f'<queue name="q{n}"/>' for n in range(10_001)) + "</allocations>", "10000 queues"),
        ("<allocations>" + " " * 2**22 + "</allocations>", "larger than 4 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_read_gives_its_cause_and_no_manifest(imported, content, words):
    result = imported(content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr and "scheduler.xml" in result.stderr
