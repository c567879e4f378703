"""Imports the suite's queues from capacity-scheduler.xml as YarnQueues."""

from pathlib import Path
from typing import Any

import yaml

from kubeyarn import importer

FILE = Path(__file__).with_name("capacity-scheduler.xml")
STEADY = "steady"


def manifests(pod_template: dict[str, Any]) -> list[dict[str, Any]]:
    """Gives the queue `suite` and all below it. The cluster keeps its own `root` and `default`."""
    bodies = {body["metadata"]["name"]: body for body in yaml.safe_load_all(importer.convert(FILE)[0])}
    root, _ = bodies.pop("root"), bodies.pop("default")
    bodies["suite"]["spec"] = root["spec"] | bodies["suite"]["spec"] | {"submissions": {"podTemplate": pod_template}}
    return list(bodies.values())
