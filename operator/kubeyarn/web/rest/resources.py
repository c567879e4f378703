"""Builds the pieces of JSON that several REST answers share, such as amounts of resources."""

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.hadoop import convert

NOTHING = Resource()


def amounts(resource: Resource) -> Json:
    every = convert.in_full(resource)
    details = [
        {
            "maximumAllocation": 2**63 - 1,
            "minimumAllocation": 0,
            "name": convert.yarn_name(name),
            "resourceType": "COUNTABLE",
            "units": "Mi" if name == MEMORY else "",
            "value": amount,
        }
        for name, amount in every.items()
    ]
    return {"memory": every[MEMORY], "vCores": every[VCORES], "resourceInformations": {"resourceInformation": details}}


def usage(used: Resource, pending: Resource, masters: tuple[Resource, Resource] | None = None) -> Json:
    """Builds Hadoop's usage by partition. Usage is not tracked for each node label, so there is one partition.

    `masters` is what the masters use, and their limit.
    """
    parts = {"used": used, "reserved": NOTHING, "pending": pending}
    if masters:
        parts |= {"amUsed": masters[0], "amLimit": masters[1], "userAmLimit": masters[1]}
    return {
        "resourceUsagesByPartition": [{"partitionName": ""} | {name: amounts(each) for name, each in parts.items()}]
    }


def percent(part: Resource, whole: Resource) -> float:
    return round(100.0 * part.share_of(whole), 5)


def listed(name: str, items: list[Json]) -> Json:
    """Gives the list under this name, or nothing if it is empty, as Hadoop does."""
    return {name: items} if items else {}
