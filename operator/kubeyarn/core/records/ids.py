"""YARN's ids, and how they are written and parsed (ID-1 to ID-3)."""

import re
from dataclasses import dataclass
from typing import Self

NUMBER_BITS = 40  # The rest of a container id's 64 bits hold the epoch.


def _numbers(pattern: str, text: str, kind: str) -> list[int]:
    """Gives the numbers in an id. Each N in the pattern stands for one, and one that is left out is 0."""
    match = re.fullmatch(pattern.replace("N", "([0-9]{1,19})"), text)
    if match is None:
        raise ValueError(f"{text!r} is not {kind} id")
    return [int(digits or 0) for digits in match.groups()]


@dataclass(frozen=True, order=True, slots=True)
class ApplicationId:
    """An id such as application_1350670447861_0003."""

    cluster_timestamp: int
    sequence: int

    def __str__(self) -> str:
        return f"application_{self.cluster_timestamp}_{self.sequence:04d}"

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*_numbers("application_N_N", text, "an application"))


@dataclass(frozen=True, order=True, slots=True)
class AttemptId:
    """An id such as appattempt_1350670447861_0003_000001."""

    application: ApplicationId
    number: int

    def __str__(self) -> str:
        return f"appattempt_{self.application.cluster_timestamp}_{self.application.sequence:04d}_{self.number:06d}"

    def in_container_ids(self) -> str:
        """Gives the part that the ids of all its containers have."""
        return f"_{self.application.cluster_timestamp}_{self.application.sequence:04d}_{self.number:02d}_"

    @classmethod
    def parse(cls, text: str) -> Self:
        timestamp, sequence, number = _numbers("appattempt_N_N_N", text, "an attempt")
        return cls(ApplicationId(timestamp, sequence), number)


@dataclass(frozen=True, order=True, slots=True)
class ContainerId:
    """An id such as container_e03_1350670447861_0003_01_000001. The epoch is not written if it is 0."""

    attempt: AttemptId
    epoch: int
    number: int

    def __post_init__(self) -> None:
        if self.number >> NUMBER_BITS:
            raise ValueError(f"container number {self.number} does not fit in {NUMBER_BITS} bits")

    def __int__(self) -> int:
        return self.epoch << NUMBER_BITS | self.number

    def __str__(self) -> str:
        epoch = f"_e{self.epoch:02d}" if self.epoch else ""
        return f"container{epoch}{self.attempt.in_container_ids()}{self.number:06d}"

    @classmethod
    def parse(cls, text: str) -> Self:
        epoch, timestamp, sequence, attempt, number = _numbers("container_(?:eN_)?N_N_N_N", text, "a container")
        return cls(AttemptId(ApplicationId(timestamp, sequence), attempt), epoch, number)


@dataclass(frozen=True, slots=True)
class NodeId:
    """The address of a NodeManager. That is a stock one, or the agent in a container's pod."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str) -> Self:
        host, colon, port = text.rpartition(":")
        # Any 32-bit port is accepted, because whatever an agent reports is stored as text and must parse again.
        if not (colon and re.fullmatch("-?[0-9]{1,10}", port) and -(2**31) <= int(port) < 2**31):
            raise ValueError(f"{text!r} is not a node id, which is HOST:PORT")
        return cls(host.removeprefix("[").removesuffix("]"), int(port))


@dataclass(frozen=True, slots=True)
class Epoch:
    """Identifies one run of the operator. Both numbers rise with each start, so no id is ever given twice."""

    number: int
    cluster_timestamp: int
