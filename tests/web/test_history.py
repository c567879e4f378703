"""From an application's end to the history, and from there to the commands, REST, RPC and the pages."""

import asyncio
import csv
import json
import re
import time

import pytest

from e2e.conformance.target import refused
from kubeyarn.client import Access, ApplicationId, ApplicationState
from kubeyarn.hadoop.errors import ApplicationNotFound
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto.calls_pb2 import FinishRequest
from kubeyarn.hadoop.security import tokens
from tests.harness.manifests import group, launch
from tests.harness.waiting import until
from tests.harness.web_site import User

APPS, OWN = "/ws/v1/cluster/apps", "/ws/v1/kubeyarn"
RECORDER = "kubeyarn.kube.controllers.applications.history"
FAILS = group("sh", "-c", "sleep 1; echo the disk is on fire; exit 3", env=[{"name": "PASSWORD", "value": "hunter2"}])


def past(user, query=""):
    return user.get(f"{OWN}/history?{query}").json()["items"]


def names(user, query=""):
    return [each["metadata"]["name"] for each in past(user, query)]


def used(user):
    return sum(each["resourceSeconds"].get("memory", 0) for each in user.get(f"{OWN}/usage").json()["usage"])


def finalizers(site, name="app"):
    return site.api.get("YarnApplication", name)["metadata"].get("finalizers", [])


async def test_a_deleted_application_is_found_by_its_viewers_and_by_nobody_else(web):
    reader, viewer, stranger = User(web, "reader", "get", "list"), User(web, "viewer"), User(web, "stranger")
    with web.keeping_logs():
        web.submit(groups=[FAILS], applicationName="Friday's <b>rollup", acls={"view": viewer.name})
        status = web.application(finalStatus="FAILED", resourceSeconds=bool)
        identity, spent = status["applicationId"], status["resourceSeconds"]["memory"]
        until(lambda: reader.logs(identity))
        web.api.delete("YarnApplication", "app")
        web.wait_until_empty()
        assert web.metrics()["resource_seconds_total", web.name, "memory"] == spent
    web.operator.restart()
    with web.keeping_logs():
        for user, target in ((reader, "app"), (viewer, "Friday's <b>rollup"), (viewer, identity)):
            assert "the disk is on fire" in web.kubeyarn("why", target, user=user)[0]
        assert re.search(
            r"app \(from the history\).*Ended:.*_01_000001 +COMPLETE +3 ", web.kubeyarn("status", "app")[0], re.S
        )
        assert web.kubeyarn("logs", "app")[0] == "the disk is on fire\n"
        assert "--past" in web.kubeyarn("apps")[1] and identity in web.kubeyarn("apps", "--past", user=viewer)[0]
        assert identity in web.kubeyarn("apps", "--since=1h", "--state=failed", f"--queue={web.name}")[0]
        assert identity not in web.kubeyarn("apps", "--until=2001-01-01")[0]
        assert "hunter2" not in (kept := json.dumps(past(viewer))) and "sleep" not in kept

        sheet = web.kubeyarn("usage", "--by=namespace", "--by=queue", "-o", "csv", user=reader)[0].splitlines()
        assert [*csv.reader(sheet)] == [
            ["namespace", "queue", "memory_mib_seconds", "vcore_seconds"],
            [web.name, web.name, str(spent), str(status["resourceSeconds"].get("vcores", 0))],
        ]
        assert f"system:namespace:{web.name}" in web.kubeyarn("usage")[0] and used(viewer) == used(stranger) == 0

        paths = (
            f"{APPS}/{identity}",
            f"{OWN}/history/{identity}/containers",
            f"/cluster/app/{identity}",
            f"{APPS}?states=failed,finished",
        )
        for path in (*paths, "/cluster/apps?state=failed"):
            assert "exit" in viewer.get(path).text.lower(), path
            assert not re.search("fire|rollup", stranger.get(path).text), path
        assert {stranger.get(path).status_code for path in paths[:3]} == {404} and past(stranger) == []
        assert "<b>" not in viewer.get(paths[2]).text
        assert "fire" not in "".join(web.kubeyarn("why", identity, user=stranger, code=1))
        async with web.client(viewer.environment) as yarn, web.client(stranger.environment) as other:
            report = await yarn.report(ApplicationId.parse(identity))
            assert "fire" in report.diagnostics and report.state is ApplicationState(status["state"])
            with refused(ApplicationNotFound):
                await other.report(report.id)
            with refused(ApplicationNotFound):
                await yarn.kill(report.id)


def test_past_applications_are_searched_and_paged_among_the_present(web):
    web.add_queue("team", acls={"administer": web.user_name("lead")}, yarnName="Team")
    web.add_queue("etl", parent="team", image="any")
    reader, lead = User(web, "reader", "get"), User(web, "lead")
    with web.keeping_logs():
        for number in range(60):
            web.submit(f"job-{number}", unmanaged=True, kill=number > 0, queue="etl" if number % 20 == 1 else web.name)
        until(lambda: len(past(reader)) == 59)
        for number in range(1, 60, 2):
            web.api.delete("YarnApplication", f"job-{number}")
        until(lambda: len(web.leftovers()) == 30)

        def shown(query, user=reader):
            return re.findall(r">(job-\d+)</a>", user.browse(f"/cluster/apps?{query}").text)

        first, second = shown(""), shown("page=2")
        assert (first[0], len(first), len({*first, *second}), len(second)) == ("job-0", 50, 60, 10)
        in_team = {"job-1", "job-21", "job-41"}
        for query in ("q=team", "q=root.Team.etl", "queue=root.Team", "q=Team.etl+job"):
            assert set(shown(query)) == in_team, query
        assert set(names(lead)) == in_team == set(names(reader, "queue=team"))
        assert [shown(f"q={web.name}/job-{number}") for number in (57, 58)] == [["job-57"], ["job-58"]]
        assert shown("state=failed") == shown("until=2001-01-01") == [] and shown("since=2999-01-01") == ["job-0"]
        assert len(reader.get(APPS).json()["apps"]["app"]) == 60
        assert len(reader.get(f"{APPS}?limit=40").json()["apps"]["app"]) == 40
        assert len(reader.get(f"{APPS}?name=job-3&finalStatus=killed").json()["apps"]["app"]) == 1
        for path in (
            "/cluster/apps?since=x",
            f"{OWN}/history?limit=10001",
            f"{OWN}/usage?by=x",
            f"{OWN}/usage?since=2&until=1",
        ):
            assert reader.get(path).status_code == 400
        assert reader.get(f"{OWN}/usage?since={2**63 - 1}").ok and reader.get(f"{OWN}/history?until={2**63 - 1}").ok


def test_deleting_a_running_application_erases_no_usage_even_while_no_operator_runs(idle_web):
    site = idle_web
    site.operator.constants |= {f"{RECORDER}.METER_SECONDS": 3600}
    site.operator.start()
    reader = User(site, "reader", "get")
    with site.keeping_logs():
        site.submit(master=launch("sleep", "600"))
        identity = site.application(state="RUNNING")["applicationId"]
        site.operator.kill()
        site.api.delete("YarnApplication", "app")
        time.sleep(1)  # Usage counts whole seconds, so the container has to run for one.
        site.operator.start()
        site.wait_until_empty()
        until(lambda: past(reader)[0]["status"]["containers"].get("aborted") == 1)
        [status] = (each["status"] for each in past(reader))
        assert (status["state"], status["diagnostics"]) == ("KILLED", "The application was deleted.")
        assert used(reader) == status["resourceSeconds"]["memory"] >= 64
        [container] = reader.get(f"{OWN}/history/{identity}/containers").json()["items"]
        assert (container["role"], container["exitStatus"]) == ("master", -100)


def test_a_running_application_is_charged_as_it_goes_and_its_queue_is_sampled(idle_web):
    site = idle_web
    site.operator.constants |= {f"{RECORDER}.METER_SECONDS": 0.3, "kubeyarn.core.lifecycle.metrics.METER_LAG": 2}
    site.operator.start()
    reader = User(site, "reader", "get")
    with site.keeping_logs():
        site.submit(groups=[group("sleep", "600")])
        until(lambda: used(reader))
        site.operator.restart()
        site.edit(kill=True)
        spent = site.application(containers={"aborted": 1})["resourceSeconds"]["memory"]
        until(lambda: used(reader) == spent and names(reader) == ["app"] and not finalizers(site))
        heights = re.search(r'class="used" d="([^"]+)"', reader.browse(f"/cluster/queue/{site.name}").text)[1]
        assert re.search(r"[ V]50\.0.*V100\.0H1000", heights), heights


def test_an_application_that_ended_before_the_history_begins_is_not_charged_by_a_restart(web):
    reader = User(web, "reader", "get")
    web.submit(groups=[FAILS])
    web.application(resourceSeconds=bool, finishTime=bool)
    web.operator.kill()
    web.api.patch("YarnApplication", "app", {"status": {"finishTime": "2020-01-01T00:00:00Z"}}, "status")
    with web.keeping_logs():
        web.operator.start()
        web.submit("later", unmanaged=True, kill=True)
        until(lambda: names(reader) == ["later"])
        assert used(reader) == 0


@pytest.mark.long
def test_a_store_that_is_away_delays_tidying_within_a_bound_and_stops_no_job(idle_web):
    site = idle_web
    site.operator.constants |= {f"{RECORDER}.DELETION_PATIENCE": 1}
    site.operator.start()
    reader = User(site, "reader", "get")
    site.submit("tidied", unmanaged=True, kill=True, ttlAfterFinished=1)
    site.submit("deleted", groups=[group("true")])
    site.application("deleted", finalStatus="SUCCEEDED")
    site.api.delete("YarnApplication", "deleted")
    until(lambda: not site.api.get("YarnApplication", "deleted") and site.metrics()["history_delay_seconds",] > 3)
    assert finalizers(site, "tidied")
    listed = reader.get(APPS)
    assert len(listed.json()["apps"]["app"]) == 1 and "history" in listed.headers["Warning"]
    assert "Past applications are missing" in reader.browse("/cluster/apps").text
    assert "could not be asked" in site.kubeyarn("why", "deleted", code=1)[1]
    with site.keeping_logs():
        site.wait_until_empty()
        until(lambda: sorted(names(reader)) == ["deleted", "tidied"])
        assert site.metrics()["history_lost_total",] == 0

    site.operator.constants |= {f"{RECORDER}.TIDYING_PATIENCE": 1, f"{RECORDER}.MAX_BYTES_WITH_APPLICATIONS": 2000}
    site.operator.restart()
    for number in range(4):
        site.submit(f"job-{number}", unmanaged=True, kill=True, ttlAfterFinished=1)
    site.wait_until_empty()
    assert site.metrics()["history_lost_total",] > 0


@pytest.mark.parametrize("how", ["is retired", "has no log server"])
def test_no_finalizer_stays_on_an_application_that(idle_web, how):
    site = idle_web
    site.operator.constants |= {"kubeyarn.core.lifecycle.retention.GRACE_SECONDS": 0}
    site.operator.start(maxCompletedApplications=0)
    site.submit(groups=[FAILS] if how == "is retired" else [group("sleep", "600")])
    until(lambda: finalizers(site))
    if how == "is retired":
        with site.keeping_logs():
            site.application(retired=True)
            assert not finalizers(site) and "_01_000001 ended with 3" in site.kubeyarn("why", "app")[0]
    else:
        site.operator.kill()
        site.operator = site.new_operator("second", without="--log-server")
        site.operator.start()
        site.api.delete("YarnApplication", "app")
        site.wait_until_empty()


async def test_an_ended_masters_link_leads_its_owner_to_its_history_server(web):
    async with web.targeting() as target:
        master = await target.registered(acls={Access.VIEW: web.user_name("viewer")})
        await master.channel.call(protocols.FINISH, FinishRequest(tracking_url="history.example:18080/history/1"))
        await asyncio.to_thread(web.application, web.resource_of(master.id), state="FINISHED")
    viewer, owners = User(web, "viewer"), {"Authorization": f"Bearer {tokens.to_text(target.yarn.channel.caller)}"}
    page = f"/cluster/app/{master.id}"
    assert [viewer.get(f"/proxy/{master.id}/jobs", headers=each).headers["Location"] for each in (owners, None)] == [
        "http://history.example:18080/history/1",
        page,
    ]
    assert 'href="http://history.example:18080/history/1" rel="noopener noreferrer">History' in viewer.browse(page).text
