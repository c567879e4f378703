"""Says where each local resource goes, which the localizer and the launch script must agree on."""

from pathlib import Path

from kubeyarn.hadoop.proto.records_pb2 import LaunchContext


def places(launch: LaunchContext, cache: Path) -> dict[str, Path]:
    """Gives each resource's path by its link name. It has a numbered folder to itself, and keeps its source's name."""
    names = {link: Path(resource.resource.file).name for link, resource in launch.local_resources.items()}
    return {
        link: cache / str(number) / ("resource" if names[link] in ("", "..") else names[link])
        for number, link in enumerate(sorted(names), 10)
    }
