"""Writes the files that derive from the models and the .proto files. A test fails if a committed one is out of date."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from kubeyarn.api.crds import DEFINITIONS, structural
from kubeyarn.api.model import RULES, Json
from tools import protos
from tools.chart_values import Values
from tools.dashboard import dashboard

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs/reference"
NOTICE = "Written by `make generate`; change the models instead."
# These fields get one row each, because what is inside them is described elsewhere.
_OPAQUE = ("podTemplate", "conditions")


def _type(schema: Json) -> str:
    """Names a field's type in the words of the reference tables."""
    if "enum" in schema:
        return ", ".join(schema["enum"])
    if schema.get("type") == "array":
        return f"list of {_type(schema['items'])}"
    if isinstance(schema.get("additionalProperties"), dict):
        return f"map to {_type(schema['additionalProperties'])}"
    return "time" if schema.get("format") == "date-time" else str(schema.get("type", "string"))


def _rows(schema: Json, prefix: str, seen: dict[str, str]) -> Iterator[str]:
    """Gives a row for each field. `seen` remembers each object's first path, so that its fields are listed once."""
    fixed = {rule.get("fieldPath") for rule in schema.get(RULES, ()) if rule["message"].startswith("cannot be changed")}
    for name, field in schema.get("properties", {}).items():
        inner = field.get("items", field)
        path = prefix + name + ("[]" if inner is not field and "properties" in inner else "")
        about = " ".join(field["description"].split())
        nested = "properties" in inner and name not in _OPAQUE
        if nested and (first := seen.setdefault(json.dumps(inner["properties"]), path)) != path:
            about, nested = f"{about} Fields as in `{first}`.", False
        if name in schema.get("required", ()) and not prefix.startswith("status"):
            default = "required"
        else:
            default = f"`{json.dumps(field['default'])}`" if "default" in field and not nested else ""
        about += " Fixed once applied." if f".{name}" in fixed else ""
        yield f"| `{path}` | {_type(field)} | {default} | {about} |"
        if nested:
            yield from _rows(inner, f"{path}.", seen)


def _table(schema: Json, prefix: str, seen: dict[str, str]) -> str:
    return "\n".join(["| Field | Type | Default | Meaning |", "|---|---|---|---|", *_rows(schema, prefix, seen)])


def _filled(path: Path, text: str) -> str:
    """Gives the page with this text in place of what is between its two markers."""
    part = f"<!-- {NOTICE} -->\n\n{text}\n\n<!-- end -->"
    return re.sub(r"<!-- Written by.*<!-- end -->", lambda _: part, path.read_text(), flags=re.DOTALL)


def files() -> dict[Path, str]:
    """Gives the text that each generated file should have, and writes nothing."""
    result, sections = protos.compiled(), []
    for definition in DEFINITIONS:
        # The copy shares no object between two places, which YAML would write as an anchor.
        manifest = json.loads(json.dumps(definition.manifest()))
        text = f"# {NOTICE}\n" + yaml.safe_dump(manifest, sort_keys=False, width=120)
        for folder in ("crds", "charts/kubeyarn/crds"):
            result[ROOT / folder / f"{definition.plural}.yaml"] = text
        scope = "Namespaced" if definition.namespaced else "Cluster-scoped"
        sections.append(f"## {definition.kind}\n\n{definition.about} {scope}; short name `{definition.short_name}`.")
        seen: dict[str, str] = {}
        sections += [_table(definition.schema()["properties"][part], f"{part}.", seen) for part in ("spec", "status")]
    result[REFERENCE / "resources.md"] = _filled(REFERENCE / "resources.md", "\n\n".join(sections))

    values = structural(Values)
    result[REFERENCE / "chart.md"] = _filled(REFERENCE / "chart.md", _table(values, "", {}))
    schema = structural(Values, defaults=False)
    schema["properties"]["global"] = {"type": "object"}  # Helm passes it to a chart that is a dependency.
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": NOTICE, **schema}
    result[ROOT / "charts/kubeyarn/values.schema.json"] = json.dumps(schema, indent=2) + "\n"
    result[ROOT / "charts/kubeyarn/files/dashboard.json"] = json.dumps(dashboard(), indent=2) + "\n"
    return result


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
