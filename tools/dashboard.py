"""Builds the Grafana dashboard that the chart ships."""

from typing import Any

_SOURCE = {"type": "prometheus", "uid": "${source}"}


def _rate(series: str, by: str) -> str:
    return f"sum by ({by}) (rate(kubeyarn_{series}[$__rate_interval]))"


def _of_queues(part: str) -> str:
    return f'max by (queue) (kubeyarn_queue_resources_{part}{{resource="memory", queue=~"$queue"}})'


_QUEUE = '{queue=~"$queue"}'
# Each panel has a title, a unit, and its queries by their legends.
_FIGURES = [
    ("Running applications", "none", {"": "max(kubeyarn_applications_running)"}),
    ("Waiting applications", "none", {"": "max(kubeyarn_applications_pending)"}),
    ("Running containers", "none", {"": f"sum(kubeyarn_containers_running{_QUEUE})"}),
    ("Waiting containers", "none", {"": f"sum(kubeyarn_containers_pending{_QUEUE})"}),
]
_GRAPHS = [
    (
        "Cluster in use",
        "percentunit",
        {"{{resource}}": "max by (resource) (1 - kubeyarn_resources_free / kubeyarn_resources_capacity)"},
    ),
    ("Memory by queue", "mbytes", {"{{queue}}": _of_queues("used"), "{{queue}} guarantee": _of_queues("guarantee")}),
    ("Waiting containers by queue", "none", {"{{queue}}": f"sum by (queue) (kubeyarn_containers_pending{_QUEUE})"}),
    (
        "Containers",
        "ops",
        {
            step: _rate(f"containers_{step}_total{_QUEUE}", "job")
            for step in ("requested", "granted", "released", "revoked")
        },
    ),
    ("Applications ended", "ops", {"{{outcome}}": _rate("applications_ended_total", "outcome")}),
    ("Nodes", "none", {"{{state}}": "max by (state) (kubeyarn_nodes)"}),
    (
        "Ask to grant, 95th percentile",
        "s",
        {"{{type}}": f"histogram_quantile(0.95, {_rate('ask_to_grant_seconds_bucket', 'le, type')})"},
    ),
    (
        "RPC, 99th percentile",
        "s",
        {"{{method}}": f"histogram_quantile(0.99, {_rate('rpc_duration_seconds_bucket', 'le, method')}) > 0"},
    ),
]


def _panel(
    kind: str, place: tuple[int, int, int, int], title: str, unit: str, queries: dict[str, str]
) -> dict[str, Any]:
    return {
        "type": kind,
        "title": title,
        "datasource": _SOURCE,
        "gridPos": dict(zip("xywh", place, strict=True)),
        "fieldConfig": {"defaults": {"unit": unit, "min": 0, "color": {"mode": "palette-classic"}}, "overrides": []},
        "targets": [
            {"refId": name, "expr": query, "legendFormat": legend}
            for name, (legend, query) in zip("ABCD", queries.items(), strict=False)
        ],
    }


def dashboard() -> dict[str, Any]:
    """Gives the dashboard's JSON, with a row of single figures above two columns of graphs."""
    panels = [_panel("stat", (6 * at, 0, 6, 4), *each) for at, each in enumerate(_FIGURES)]
    panels += [_panel("timeseries", (at % 2 * 12, 4 + at // 2 * 8, 12, 8), *each) for at, each in enumerate(_GRAPHS)]
    queues = {
        "name": "queue",
        "type": "query",
        "datasource": _SOURCE,
        "query": "label_values(kubeyarn_containers_pending, queue)",
    }
    return {
        "uid": "kubeyarn",
        "title": "kubeyarn",
        "schemaVersion": 39,
        "refresh": "30s",
        "time": {"from": "now-6h", "to": "now"},
        "templating": {
            "list": [
                {"name": "source", "type": "datasource", "query": "prometheus"},
                queues
                | {"includeAll": True, "multi": True, "refresh": 2, "current": {"text": "All", "value": "$__all"}},
            ]
        },
        "panels": [{"id": number, **panel} for number, panel in enumerate(panels, 1)],
    }
