"""Names the drafts as Kubernetes allows, checks the tree as the operator will, and writes the YAML."""

import re
from collections import Counter

import yaml
from pydantic import ValidationError

from kubeyarn.api import API_VERSION
from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.api.queue_names import MAX_STEM, dns_label, with_digest
from kubeyarn.core.queues.configuration import ROOT
from kubeyarn.core.queues.validation import validate
from kubeyarn.hadoop.convert import MAX_RESOURCE_TYPES
from kubeyarn.importer.drafts import Draft, Unreadable, shown

_ORDER = [field.alias for field in QueueSpec.model_fields.values()]


def text(root: Draft) -> str:
    """Gives the YAML of a tree of drafts, or raises Unreadable if the operator would refuse it."""
    names = _names(list(root.walk()))
    specs = {name: _spec(draft, names) for draft, name in names.items()}
    paths = {name: shown(draft.path) for draft, name in names.items()}
    configurations = {}
    for name, spec in specs.items():
        try:
            configurations[name] = QueueSpec.model_validate(spec).to_configuration()
        except ValidationError as error:
            fault = error.errors()[0]
            raise Unreadable(f"the {fault['loc'][0]} of {paths[name]} cannot be held: {fault['msg']}") from error
    # The time that validation takes grows with the number of queues times the number of resource types.
    if len({name for each in configurations.values() for name in each.guarantee}) > MAX_RESOURCE_TYPES:
        raise Unreadable(f"its guarantees name more than {MAX_RESOURCE_TYPES} different resources; leave some out")
    for name, (_, message) in validate(configurations, {}, set())[1].items():
        raise Unreadable(f"{paths[name]} would not be taken: {message}")
    bodies = [
        {"apiVersion": API_VERSION, "kind": "YarnQueue", "metadata": {"name": name}, "spec": spec}
        for name, spec in specs.items()
        if spec or name != ROOT
    ]
    return yaml.dump_all(bodies, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)


def _spec(draft: Draft, names: dict[Draft, str]) -> Json:
    spec = dict(draft.spec)
    if draft.parent and draft.parent.parent:
        spec["parent"] = names[draft.parent]
    if draft.yarn_name != names[draft]:
        spec["yarnName"] = draft.yarn_name
    return {name: spec[name] for name in _ORDER if name in spec}


def _names(drafts: list[Draft]) -> dict[Draft, str]:
    """Names each YarnQueue after its path, as closely as Kubernetes allows.

    If two names come out alike, each that had to change gets a digest of its path.
    """
    paths = {draft: draft.path.removeprefix(f"{ROOT}.") for draft in drafts}
    stems = {draft: ".".join(map(dns_label, path.split(".")))[:MAX_STEM].rstrip("-.") for draft, path in paths.items()}
    uses = Counter(stems.values())
    return {
        draft: stem if uses[stem] == 1 or stem == paths[draft] else with_digest(stem, paths[draft])
        for draft, stem in stems.items()
    }


class _Dumper(yaml.SafeDumper):
    """Writes YAML without anchors, and quotes the strings that kubectl would misread."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # PyYAML leaves y, n and 1e3 bare, and kubectl would read them as booleans and a number.
        is_mistakable = re.fullmatch(r"[yYnN]|[-+.0-9].*", data) and not re.fullmatch("[0-9]+[MG]i", data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="'" if is_mistakable else None)


_Dumper.add_representer(str, _Dumper.represent_str)
