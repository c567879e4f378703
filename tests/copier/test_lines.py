"""A console that is read again and again comes out once, whole."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kubeyarn.copier.lines import Garbled, Lines
from kubeyarn.core.records.logs import ROTATED


def stamped(second, text):
    return b"2030-01-01T00:00:%02d.000000000Z " % second + text


def read(lines, data, size=1000, **options):
    lines.begin(**options)
    new = bytearray()
    for start in range(0, len(data), size):
        lines.take(data[start : start + size], new)
    return bytes(new)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from([b"\n", b"a b\r\n", b"\xff" * 50 + b"\n"])), max_size=12),
    st.lists(st.integers(0, 500), max_size=4),
    st.integers(1, 60),
)
def test_reads_that_break_off_anywhere_add_up_to_the_console(entries, cuts, size):
    entries.sort(key=lambda each: each[0])
    data, position, kept = b"".join(stamped(*each) for each in entries), "", b""
    for cut in (*sorted(cuts), None):
        kept += read(lines := Lines(position), data[:cut], size)
        position = lines.position
    assert kept == b"".join(text for _, text in entries)


def test_a_rotation_between_two_reads_is_marked():
    lines = Lines("")
    assert read(lines, stamped(1, b"one\n")) + read(lines, stamped(9, b"nine\n")) == b"one\n" + ROTATED + b"nine\n"
    assert read(Lines(""), stamped(9, b"nine\n"), unseen=(1, 2**32)) == ROTATED + b"nine\n"


def test_the_kubelets_own_errors_are_not_taken_for_output():
    with pytest.raises(Garbled, match="fsnotify"):
        read(Lines(""), stamped(1, b"one\n") + b"failed to create fsnotify watcher: too many open files")


def test_a_read_may_begin_in_the_middle_of_a_long_line():
    read(lines := Lines(""), stamped(1, b"long " * 100 + b"\n") + stamped(5, b"five\n"))
    assert read(lines, b"long " * 50 + b"\n" + stamped(5, b"five\n") + stamped(6, b"six\n"), size=70) == b"six\n"
