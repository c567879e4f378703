"""A scheduler's XML file, as `kubeyarn import` reads it, and the YAML that comes of it."""

import copy
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import yaml

from kubeyarn import importer
from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.api.values import INT32_MAX, MEMORY_PATTERN, megabytes
from kubeyarn.core.queues.validation import validate
from kubeyarn.importer.properties import PREFIX
from tests.fuzz import Damage
from tests.harness.checkout import ROOT

_CLUSTER = {
    "root.queues": "a,B_b",
    "root.a.queues": "c,d",
    "root.a.capacity": "[memory=100Gi,vcores=20,gpu=1]",
    "root.a.c.capacity": "[memory=50%,vcores=2w]",
    "root.a.d.capacity": "3w",
    "maximum-applications": "100",
    "max-parallel-apps": "7",
    "user.max-parallel-apps": "3",
    "user.alice.max-parallel-apps": "-1",
    "queue-mappings": "u:%user:%primary_group,g:staff:c,u:bob:%other",
    "queue-mappings-override.enable": "true",
    "share": "40",
}
_QUEUE = {
    "capacity": f"${{{PREFIX}share}}",
    "maximum-capacity": "[memory=200Gi,vcores=0]",
    "state": "STOPPED",
    "acl_administer_queue": "*",
    "acl_submit_applications": "alice,bob staff",
    "minimum-user-limit-percent": "25",
    "user-limit-factor": "2",
    "maximum-am-resource-percent": "0.2",
    "maximum-allocation-mb": "4096",
    "maximum-allocation": "memory=8Gi,example.com/fpga=2",
    "maximum-application-lifetime": "3600",
    "default-application-lifetime": "0",
    "default-application-priority": "2",
    "disable_preemption": "true",
    "accessible-node-labels": "gpu,ssd",
    "accessible-node-labels.gpu.capacity": "50",
    "default-node-label-expression": "gpu",
    "ordering-policy": "fair",
}
_FAIR = """<!DOCTYPE allocations [<!ENTITY small "1024 mb, 1 vcores">]><allocations>
<queueMaxAMShareDefault>0.3</queueMaxAMShareDefault><userMaxAppsDefault>5</userMaxAppsDefault>
<queueMaxAppsDefault>9</queueMaxAppsDefault><queueMaxResourcesDefault>90%</queueMaxResourcesDefault>
<queue name="a"><minResources>memory-mb=4096,vcores=4,gpu=1</minResources>
<maxResources>50% memory, 40% cpu</maxResources>
<pool name="É é" type="parent"><minResources>&small;</minResources><schedulingPolicy>fifo</schedulingPolicy>
<maxAMShare>-1.0f</maxAMShare><allowPreemptionFrom>false</allowPreemptionFrom><weight>2</weight>
<maxContainerAllocation>&small;</maxContainerAllocation><maxChildResources>1%</maxChildResources></pool></queue>
<user name="alice"><maxRunningApps>2</maxRunningApps></user>
<queuePlacementPolicy><rule name="primaryGroup"/><rule name="specified"/><rule name="reject"/>
<rule name="nestedUserQueue"><rule name="default" queue="a"/></rule></queuePlacementPolicy></allocations>"""
_MANY = ",".join(f"example.com/r{number}=1" for number in range(17))
_VALUES = (
    *("", " ", "*", "root", "Root", "default", "a,A", "y", "1e3", "null", "é", "a\nb", "${a}", "x" * 254, "\x85"),
    *("0", "-1", "1", "100", "0.5", "50.02", "99.9999999", "1e-9", "1e-99", "1e18", "2147483647", "0w", "1e-99w"),
    *("0%", "100%", "1e-9%", "50\n%", "0 mb", "1e15 mb", "memory=1k", "memory=9e15Ti", "vcores=0.5", "gpu=0"),
    *("[memory=5\n%,vcores=1%]", "[memory=0]", "[vcores=2]", "a./b=1", _MANY, f"[{_MANY}]"),
)
WORDS = [
    *(word.encode() for word in (*_QUEUE, *(value for value in _VALUES if 0 < len(value) <= 32))),
    *(b"<![CDATA[", b"]]>", b"&#10;", b' xmlns="urn:a"', b' encoding="UTF-16"', b"<!ATTLIST queue name CDATA 'a'>"),
    *(b"<final>true</final>", b"<include/>", b"Gi", b"%user"),
]


def run(data: bytes) -> None:
    with tempfile.NamedTemporaryFile(suffix=".xml", buffering=0) as file:
        file.write(data)
        try:
            text, notes = importer.convert(Path(file.name))
        except importer.Unreadable as error:
            assert len(str(error).splitlines()) == 1
            return
    assert all(note.isprintable() for note in notes)
    bodies = list(yaml.load_all(text.encode(), yaml.CSafeLoader))
    specs = {body["metadata"]["name"]: body["spec"] for body in bodies}
    assert len(specs) == len(bodies)
    for name, spec in specs.items():
        assert len(name) <= 253 and all(re.fullmatch("[a-z0-9]([-a-z0-9]*[a-z0-9])?", each) for each in name.split("."))
        assert QueueSpec.model_validate(spec).model_dump(mode="json", by_alias=True, exclude_unset=True) == spec
        _check_rules(spec)
    assert not validate(
        {name: QueueSpec.model_validate(spec).to_configuration() for name, spec in specs.items()}, {}, set()
    )[1]


def _check_rules(spec: Json) -> None:
    """Those of the CRD's rules that an import could break. They are CEL, which only an API server runs."""
    for bound in (spec[field] for field in ("guarantee", "maximum", "maxContainer") if field in spec):
        assert bound and ("percent" not in bound or (len(bound) == 1 and 0 < bound["percent"] <= 100))
        assert re.fullmatch(MEMORY_PATTERN, memory := bound.get("memory", "1Mi")) and megabytes(memory) >= 1
        assert all(1 <= each <= 10**6 for each in (bound.get("vcores", 1), *bound.get("extended", {}).values()))
    for part in filter(None, (*spec.get("labelCapacities", ()), spec.get("autoCreate", {}).get("template"))):
        _check_rules(part)
    assert 0 < spec.get("maxMasterPercent", 1) < 100
    assert all(0 < each <= 10**6 for each in spec.get("userLimit", {}).values())
    assert all(0 < spec.get(field, 1) <= INT32_MAX for field in ("maxLifetime", "defaultLifetime"))
    name = spec.get("yarnName", "a")
    assert name == name.strip() != "root" and name.isprintable() and "." not in name


def seeds() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted((ROOT / "examples/import").glob("*.xml")))
    properties = _CLUSTER | {f"root.B_b.{name}": value for name, value in _QUEUE.items()}
    entries = (f'<property name="{PREFIX}{name}" value="{value}"/>' for name, value in properties.items())
    yield f"<configuration>{''.join(entries)}</configuration>".encode()
    yield _FAIR.encode()


_PARTS = [part for seed in seeds() for part in list(ElementTree.fromstring(seed).iter())[1:]]


def mutate(data: bytes, chance: Random, damage: Damage) -> bytes:
    """Keeps the XML well-formed, since the parser of that is not ours."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError):
        return damage(data)

    def changed(text: str) -> str:
        if chance.random() < 0.5:
            return re.sub("[\0-\x08\x0b-\x1f]", "", damage(text.encode()).decode(errors="ignore"))
        if text.startswith(PREFIX):
            path = chance.choice(("", "root.", "root.a.", "root.a.c.", "root.B_b.", "root.research.", "root.Data_Eng."))
            return PREFIX + path + chance.choice(("queues", *_QUEUE))
        return chance.choice(_VALUES)

    element: Element = chance.choice(list(root.iter()))
    match chance.randrange(6):
        case 0 if len(element):
            element.remove(chance.choice(list(element)))
        case 1:
            chance.choice((root, element)).append(copy.deepcopy(chance.choice(chance.choice((_PARTS, [element])))))
        case _ if element.attrib:
            name = chance.choice(list(element.attrib))
            element.set(name, changed(element.attrib[name]))
        case _:
            element.text = changed(element.text or "")
    try:
        return bytes(ElementTree.tostring(root, "utf-8"))
    except RecursionError:
        return damage(data)
