import pytest

from kubeyarn.core.records.logs import LEFT_OUT, PRELAUNCH, UNFINISHED, LogFile, without_copies


@pytest.mark.parametrize(
    ("sizes", "is_whole", "has_console"),
    [
        ({}, True, True),
        ({"stdout": 4, "stderr": 6}, True, False),
        ({"stdout": 4}, True, True),
        ({"stdout": 4, PRELAUNCH: 0}, True, False),
        ({"stdout": 4, PRELAUNCH: 0}, False, True),
        ({"stdout": 4, PRELAUNCH: 0, UNFINISHED: 50}, True, True),
        ({"stdout": 4, PRELAUNCH: 0, LEFT_OUT: 50}, True, True),
    ],
)
def test_a_console_is_left_out_only_if_the_files_have_all_of_it(sizes, is_whole, has_console):
    console = LogFile("container", "node", "console", 10, 0)
    files = [LogFile("container", "node", name, size, 0, is_whole) for name, size in sizes.items()]
    assert without_copies([console, *files]) == [console] * has_console + files
