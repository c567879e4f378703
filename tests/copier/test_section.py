import pytest

from kubeyarn.copier.lines import Lines, moment
from kubeyarn.copier.section import Section
from kubeyarn.core.records.logs import ROTATED

CONSOLE = [
    b"one\n",
    b"kubeyarn: first has ended, and second starts\n",
    b"kubeyarn: is the name\n",
    b"no newline" + b"kubeyarn: second has ended, and third starts\n",
    b"three\n",
    b"kubeyarn: th",
]
START = moment(b"2030-01-01T00:00:00.000000000Z")


def read(container, started_at, lines, size=1000, second=0):
    text = b"".join(b"2030-01-01T00:00:%02d.%09dZ %s" % (second, number, line) for number, line in enumerate(lines))
    section, unstamped, found = Section(container, started_at), Lines(""), bytearray()
    for at in range(0, len(text), size):
        unstamped.take(section.take(text[at : at + size]), found)
    unstamped.take(section.rest(), found)
    unstamped.end()
    return found, section.is_over, section.has_gap


@pytest.mark.parametrize("size", [1, 2, 7, 33, 1000])
def test_each_container_gets_its_own_output_however_the_chunks_fall(size):
    assert read("first", None, CONSOLE, size) == (b"one\n", True, False)
    assert read("second", START, CONSOLE, size) == (b"kubeyarn: is the name\nno newline", True, False)
    assert read("third", START, CONSOLE, size) == (b"three\nkubeyarn: th", False, False)
    assert read("fourth", START, CONSOLE, size) == (b"", False, False)


@pytest.mark.parametrize("size", [1, 1000])
def test_output_whose_start_was_rotated_away_is_given_with_a_notice(size):
    assert read("second", START, CONSOLE[3:], size, second=30) == (ROTATED + b"no newline", True, True)
