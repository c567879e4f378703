import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId

APPLICATION = ApplicationId(1350670447861, 3)


def test_id_1_numbers_are_padded_and_never_cut():
    assert str(APPLICATION) == "application_1350670447861_0003"
    assert str(AttemptId(APPLICATION, 1)) == "appattempt_1350670447861_0003_000001"
    assert str(AttemptId(ApplicationId(5, 123456), 1234567)) == "appattempt_5_123456_1234567"


@pytest.mark.parametrize(
    ("epoch", "text"),
    [
        (0, "container_1350670447861_0003_01_000001"),
        (3, "container_e03_1350670447861_0003_01_000001"),
        (117, "container_e117_1350670447861_0003_01_000001"),
    ],
)
def test_id_2_the_epoch_shows_only_above_zero(epoch, text):
    assert str(ContainerId(AttemptId(APPLICATION, 1), epoch, 1)) == text


def test_id_3_the_epoch_lies_above_the_low_40_bits():
    assert int(ContainerId(AttemptId(APPLICATION, 1), 17, 5)) == 17 * 2**40 + 5
    with pytest.raises(ValueError, match="40 bits"):
        ContainerId(AttemptId(APPLICATION, 1), 0, 2**40)


@settings(derandomize=True, max_examples=50)
@given(st.tuples(*[st.integers(0, 2**40 - 1)] * 5))
def test_an_id_is_read_back_from_its_text(numbers):
    timestamp, sequence, attempt, epoch, number = numbers
    container = ContainerId(AttemptId(ApplicationId(timestamp, sequence), attempt), epoch, number)
    assert ContainerId.parse(str(container)) == container
    assert ApplicationId.parse(str(container.attempt.application)) == container.attempt.application


@pytest.mark.parametrize(
    "text", ["", "container_1_2_3", "container_1_2_3_4\n", "container_1_2_3_-4", "application_1_2"]
)
def test_other_text_is_no_container_id(text):
    with pytest.raises(ValueError, match="is not a container id"):
        ContainerId.parse(text)
