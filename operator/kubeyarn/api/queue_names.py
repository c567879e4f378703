"""Names a YarnQueue after its path in YARN, as closely as Kubernetes allows."""

import hashlib
import re
import unicodedata

from kubeyarn.core.queues.configuration import ROOT

MAX_STEM = 240  # With a digest added, a name still fits in 253 characters.


def dns_label(name: str) -> str:
    """Gives what comes closest to a queue's name in YARN, of the names that Kubernetes allows."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub("[^a-z0-9]+", "-", plain.lower()).strip("-") or "queue"


def resource_name(parent: str, yarn_name: str) -> str:
    """Names the YarnQueue of a child that is made on demand. It has a digest if it could be another's name too."""
    prefix = "" if parent == ROOT else f"{parent}."
    stem = (prefix + dns_label(yarn_name))[:MAX_STEM].rstrip("-.")
    return stem if stem == prefix + yarn_name else with_digest(stem, prefix + yarn_name)


def with_digest(stem: str, path: str) -> str:
    """Adds a digest of the queue's path, so that two queues with the same stem get different names."""
    return f"{stem}-{hashlib.sha256(path.encode()).hexdigest()[:8]}"
