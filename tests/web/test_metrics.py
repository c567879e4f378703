import asyncio
import json
import re
import subprocess
from itertools import product

from e2e.conformance.target import ask
from kubeyarn.client import Resource
from tests.harness.checkout import ROOT, tool
from tests.harness.manifests import group, launch
from tests.harness.waiting import until

CHART = ROOT / "charts/kubeyarn/files"
STEPS = ("requested_total", "granted_total", "revoked_total", "released_total", "pending", "running")


def reaches(site, wanted):
    """Every series that is not wanted must be 0."""
    timed = "resource_seconds_total", "history_delay_seconds"  # test_history.py has these.
    until(
        lambda: {key: value for key, value in site.metrics().items() if value and key[0] not in timed} == wanted,
        site.metrics,
    )


async def test_every_metric_has_the_value_that_a_scripted_run_implies(idle_web):
    site, own = idle_web, idle_web.name
    settings = {"capacity": {"memory": "1Gi", "vcores": 8}, "preemptionWaitSeconds": 0}
    site.operator.start(**settings, hadoop={"masterExpirySeconds": 2})
    site.add_queue("lender", guarantee={"percent": 50}, image="any")
    steady = {("nodes", "RUNNING"): 1, ("resources_capacity", "memory"): 1024, ("resources_capacity", "vcores"): 8}
    for name, whole in (("memory", 1024), ("vcores", 8)):
        steady |= {("queue_resources_maximum", queue, name): whole for queue in ("root", own, "lender")}
        steady |= {
            ("queue_resources_guarantee", "root", name): whole,
            ("queue_resources_guarantee", "lender", name): whole / 2,
        }
    reaches(site, steady | {("resources_free", "memory"): 1024, ("resources_free", "vcores"): 8})
    series = set(site.metrics())
    assert series >= {
        (f"containers_{step}", *rest) for step, *rest in product(STEPS, (own, "lender"), ("master", "task"))
    }
    assert series >= {("applications_ended_total", each) for each in ("successful", "killed", "failed", "timed_out")}

    site.submit("good", groups=[group("true", count=2)])
    site.submit("bad", master=launch("false"), maxAttempts=2)
    site.application("good", finalStatus="SUCCEEDED")
    site.application("bad", finalStatus="FAILED")
    site.submit("borrower", groups=[group("sleep", "600", count=3, memory="512Mi")])
    site.application("borrower", containers={"running": 2, "pending": 1})
    now = site.metrics()
    assert (now["containers_pending", own, "task"], now["containers_running", own, "task"]) == (1, 2)
    assert (now["resources_free", "memory"], now["applications_running",]) == (0, 1)
    site.submit("owed", queue="lender", groups=[group("sleep", "600", memory="512Mi")])
    site.application("owed", state="RUNNING")
    site.application("borrower", containers={"running": 1, "pending": 2}, preempted={"tasks": 1, "masters": 0})
    site.edit("borrower", kill=True)
    site.application("borrower", state="KILLED", containers={"running": 0})
    async with site.targeting() as target:
        master = await target.registered()
        await master.allocate(ask(2, Resource(memory=900, vcores=1)))
        await asyncio.to_thread(site.application, site.resource_of(master.id), state="FAILED")

    steady |= {("resources_free", "memory"): 512, ("resources_free", "vcores"): 7, ("applications_running",): 1}
    steady |= {("containers_running", "lender", "task"): 1}
    for queue in ("root", "lender"):
        steady |= {("queue_resources_used", queue, "memory"): 512, ("queue_resources_used", queue, "vcores"): 1}
    counted = {
        ("applications_submitted_total",): 5,
        **{("applications_ended_total", each): 1 for each in ("successful", "killed", "failed", "timed_out")},
        **{(f"containers_{step}_total", own, "master"): 2 for step in ("requested", "granted", "released")},
        ("containers_requested_total", own, "task"): 2 + 3 + 1 + 2,  # The 1 takes the place of the preempted.
        ("containers_granted_total", own, "task"): 2 + 2,
        ("containers_revoked_total", own, "task"): 1,
        ("containers_released_total", own, "task"): 2 + 1,
        **{(f"containers_{step}_total", "lender", "task"): 1 for step in ("requested", "granted")},
        ("ask_to_grant_seconds_count", "master"): 2,
        ("ask_to_grant_seconds_count", "task"): 5,
    }
    calls = ("getNewApplication", "submitApplication", "getApplicationReport", "registerApplicationMaster", "allocate")
    reaches(site, steady | counted | {("rpc_duration_seconds_count", method): 1 for method in calls})
    assert set(site.metrics()) == series
    checked = await asyncio.to_thread(
        subprocess.run, [tool("promtool"), "check", "metrics"], input=site.scrape(), capture_output=True, text=True
    )
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")

    site.operator.restart()
    reaches(site, steady)
    named = set(re.findall(r"kubeyarn_\w+", "".join(each.read_text() for each in CHART.iterdir())))
    assert named <= set(re.findall(r"^kubeyarn_\w+", site.scrape(), re.MULTILINE)) and len(named) > 15


async def test_asks_that_a_master_sends_again_after_a_restart_are_not_counted_again(web):
    web.edit_queue(maximum={"memory": "300Mi"})
    async with web.targeting() as target:
        master, wanted = await target.registered(), ask(3, Resource(memory=100, vcores=1))
        await master.run()
        await master.allocate(wanted)
        web.application(web.resource_of(master.id), containers={"pending": 3})
        assert web.metrics()["containers_requested_total", web.name, "task"] == 4
        web.operator.restart()
        await master.register()
        for count in (3, 5):
            await master.allocate(ask(count, Resource(memory=100, vcores=1)))
            now = web.metrics()
            assert [now[f"containers_{step}", web.name, "task"] for step in STEPS] == [count - 3, 0, 0, 0, count, 1]


def test_promtool_accepts_the_alerts_and_the_dashboards_queries_and_the_alerts_fire(tmp_path):
    panels = json.loads((CHART / "dashboard.json").read_text())["panels"]
    queries = [each["expr"].replace("$__rate_interval", "5m") for panel in panels for each in panel["targets"]]
    rules = [{"record": f"query:{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "queries.yaml").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    subprocess.run([tool("promtool"), "check", "rules", CHART / "alerts.yaml", tmp_path / "queries.yaml"], check=True)

    series = {
        'containers_pending{queue="stuck"}': "3x40",
        'containers_granted_total{queue="stuck"}': "7x40",
        'containers_pending{queue="busy"}': "3x40",
        'containers_granted_total{queue="busy"}': "0+1x40",
        'applications_ended_total{outcome="failed"}': "0+2x40",
        'applications_ended_total{outcome="successful"}': "0+1x40",
        'nodes{state="LOST"}': "1x40",
        'nodes{state="UNHEALTHY"}': "0x40",
        'rpc_duration_seconds_bucket{method="allocate",le="0.5"}': "0+90x40",
        'rpc_duration_seconds_bucket{method="allocate",le="2.5"}': "0+100x40",
        'rpc_duration_seconds_bucket{method="allocate",le="+Inf"}': "0+100x40",
        "logs_lost_total": "0+1x40",
        'delegation_tokens{state="failing"}': "1x40",
    }
    firing = ["Down", "ApplicationsFailing", "HeartbeatsSlow", "LogsLost", "TokenRenewalFailing"]
    samples = [f'alertname="Kubeyarn{name}"' for name in firing]
    samples += ['alertname="KubeyarnQueueStarved",queue="stuck"', 'alertname="KubeyarnNodesUnusable",state="LOST"']
    check = {"expr": 'sum by (alertname, queue, state) (ALERTS{alertstate="firing"})', "eval_time": "35m"}
    case = {
        "interval": "1m",
        "input_series": [{"series": f"kubeyarn_{name}", "values": values} for name, values in series.items()],
        "promql_expr_test": [check | {"exp_samples": [{"labels": f"{{{each}}}", "value": 1} for each in samples]}],
    }
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(CHART / "alerts.yaml")], "tests": [case]}))
    subprocess.run([tool("promtool"), "test", "rules", tmp_path / "test.yaml"], check=True)


def test_api_writes_are_counted_as_the_api_server_got_them(web):
    web.submit(groups=[group("true", count=2)])
    web.application(state="FINISHED")

    def differences():
        counted, paths = web.api_writes(), [path for _, path in web.proxy.writes]
        return [
            name for name in counted.keys() - {"other"} if counted[name] != sum(f"/{name}" in each for each in paths)
        ]

    until(lambda: not differences(), differences)
    assert web.api_writes()["pods"] >= 2
