"""Turns the fair scheduler's placement policy into the root's mappings, and into parents that make queues on demand."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from kubeyarn.api.model import Json
from kubeyarn.api.queue import MAX_MAPPINGS, MAX_WORD
from kubeyarn.core.queues.configuration import DEFAULT, ROOT
from kubeyarn.hadoop.conf.site_files import tag_of
from kubeyarn.importer.drafts import Draft, Notes, Unreadable

_VARIABLES = {"user": "%user", "primaryGroup": "%primary_group", "secondaryGroupExistingQueue": "%secondary_group"}


class _Target(NamedTuple):
    """A path that a rule maps to."""

    path: str
    most_new: int  # The rule may make this many of the path's last parts.


def read(policy: Element, root: Draft, notes: Notes) -> None:
    rules = [each for each in policy if tag_of(each) == "rule"]
    named = next((each for each in rules if _name(each) == "specified"), None)
    targets: dict[str, int] = {}
    for number, rule in enumerate(rules):
        where, own = f"<queuePlacementPolicy> rule {number + 1}, {_name(rule)}", _targets(rule)
        if not own and rule is not named:
            notes.lost(where)
        elif named is not None and number < rules.index(named):
            notes.changed(where, "it now holds only for applications that name no queue")
        for path, most_new in own:
            targets.setdefault(path, most_new)
    if len(targets) > MAX_MAPPINGS or any(len(path) > MAX_WORD for path in targets):
        raise Unreadable(f"<queuePlacementPolicy> may have {MAX_MAPPINGS} rules, for paths of {MAX_WORD} characters")
    for path, most_new in targets.items():
        _let_create(root, path, most_new)
    if named is not None and _creates(named):  # Then a client may name a new queue under any parent.
        for draft in root.walk():
            if draft is root or draft.children or draft.is_parent:
                draft.spec.setdefault("autoCreate", {})["depth"] = 2
    creates = any("autoCreate" in each.spec for each in root.walk())
    if creates and named is not None and not _creates(named):
        notes.changed("<queuePlacementPolicy>", "a client may name a new queue wherever another rule makes queues")
    for path, most_new in targets.items():
        if (
            most_new == 1
            and path.startswith(f"{ROOT}.%primary_group.")
            and root.spec.get("autoCreate", {}).get("depth")
        ):
            notes.changed("<queuePlacementPolicy>", f"{path} now also makes the group's queue, as a client may")
    mappings: list[Json] = [
        {"queue": path} | ({"create": False} if creates and not most_new and "%" in path else {})
        for path, most_new in targets.items()
        if path != f"{ROOT}.{DEFAULT}" or named is None
    ]
    root.put("mappings", mappings or None)
    root.put("mappingsOverride", True if mappings and named is None else None)


def _name(rule: Element) -> str:
    return rule.get("name", "").strip()


def _creates(rule: Element) -> bool:
    return rule.get("create", "true").strip().lower() == "true" and _name(rule) != "secondaryGroupExistingQueue"


def _targets(rule: Element, *, is_nested: bool = False) -> list[_Target]:
    """Gives the paths that a placement rule maps to. A rule that has no equivalent has none."""
    if (name := _name(rule)) == "default":
        return [_Target(f"{ROOT}.{rule.get('queue', '').strip().removeprefix(f'{ROOT}.') or DEFAULT}", 0)]
    if name in _VARIABLES:
        return [_Target(f"{ROOT}.{_VARIABLES[name]}", int(_creates(rule)))]
    if name != "nestedUserQueue" or is_nested:
        return []
    parents = [each for inner in rule for each in _targets(inner, is_nested=True)]
    return [_Target(f"{path}.%user", most_new + 1 if _creates(rule) else 0) for path, most_new in parents]


def _let_create(root: Draft, path: str, most_new: int) -> None:
    """Gives `autoCreate` to each parent under which a rule may make a queue for this path."""
    parents, parts = [root], path.split(".")[1:]
    for number, part in enumerate(parts):
        for parent in parents if len(parts) - number <= most_new else ():
            parent.spec.setdefault("autoCreate", {}).update({"depth": 2} if len(parts) - number > 1 else {})
        named = (
            each for parent in parents for name, each in parent.children.items() if part in (name, *_VARIABLES.values())
        )
        parents = [each for each in named if each.children or each.is_parent]
