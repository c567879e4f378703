"""The fuzz targets on their seeds, without atheris."""

import asyncio
import random
from importlib import import_module

import pytest

from kubeyarn import importer
from kubeyarn.hadoop.proto.rpc_pb2 import ReplyHeader
from tests.fuzz import TARGETS, frames, sasl, wire
from tests.fuzz import importer as importer_target


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds_and_pieces_of_them(name):
    target, chance = import_module(f"tests.fuzz.{name}"), random.Random(1)
    seeds = list(target.seeds())
    assert seeds and all(0 < len(word) <= 64 for word in target.WORDS)  # libFuzzer drops a longer word.
    for seed in seeds:
        for data in (seed, seed[: len(seed) // 2], b""):
            target.run(data)
            for _ in range(5 * hasattr(target, "mutate")):
                target.run(target.mutate(data, chance, lambda part: part[:-1]))


@pytest.mark.parametrize("seconds", [0, 3600], ids=["stalled", "quick"])
def test_each_recorded_connection_gets_as_far_as_its_last_call(monkeypatch, seconds):
    monkeypatch.setattr("kubeyarn.hadoop.ipc.peers.SLICE_SECONDS", seconds)
    for seed in frames.seeds():
        last = frames.replies(seed[0], seed[1:])[-1]
        assert (last.call_id, last.status) == (3, ReplyHeader.STATUS_SUCCESS)


def test_the_client_believes_the_recorded_server():
    *_, seed = sasl.seeds()
    with wire.fixed_nonces():
        asyncio.run(sasl.call(seed[1:]))


def test_each_seed_of_the_importer_gives_manifests(tmp_path):
    for seed in importer_target.seeds():
        (path := tmp_path / "scheduler.xml").write_bytes(seed)
        assert "YarnQueue" in importer.convert(path)[0]
