"""Coverage-guided fuzzing of our own parsers. Only `tests.fuzz.worker` needs atheris.

A target is a module with `run(data)`, which raises only on a finding, `seeds()`, and `WORDS` for the fuzzer's
dictionary. It may have `mutate(data, chance, damage)`, to keep enough of an input's form to get past the outer parser.
"""

from collections.abc import Callable

TARGETS = ("frames", "sasl", "kerberos", "tokens", "ids", "importer", "spark_shuffle", "timeline", "node_managers")

# The fuzzer's own change to a string of bytes.
Damage = Callable[[bytes], bytes]
