"""One target under libFuzzer, with its flags. To replay a finding: python -m tests.fuzz.worker NAME FILE."""

import sys
from importlib import import_module
from random import Random

import atheris


def main(name: str, *flags: str) -> None:
    with atheris.instrument_imports(include=["kubeyarn"]):
        target = import_module(f"tests.fuzz.{name}")

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        def damage(part: bytes) -> bytes:
            return bytes(atheris.Mutate(part, min(most, 2 * len(part) + 64)))

        chance = Random(seed)
        return bytes(target.mutate(data, chance, damage) if chance.random() < 0.8 else damage(data))[:most]

    atheris.Setup([name, *flags], target.run, **({"custom_mutator": mutate} if hasattr(target, "mutate") else {}))
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
