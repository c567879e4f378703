"""The commands for users, each as a process."""

import asyncio
import json
import re
import signal
import subprocess
import sys

import pytest
from aiohttp import test_utils
from aiohttp.web import Response

from tests.harness.manifests import group
from tests.harness.waiting import until
from tests.harness.web_site import KUBEYARN, User, call

MARKUP = "[bold]x[/bold] :smile: \x1b[2J"
SHOWN = "[bold]x[/bold] :smile: \\x1b[2J"


@pytest.mark.parametrize("program", [KUBEYARN, KUBEYARN.removesuffix("kubeyarn") + "kubectl-yarn"])
def test_help_loads_nothing_heavy(program):
    result = subprocess.run([sys.executable, "-X", "importtime", program, "logs", "-h"], capture_output=True, text=True)
    assert "--follow" in result.stdout
    assert not re.search(r"\b(rich|aiohttp|kubeyarn.api|kubernetes|google)\b", result.stderr)


def test_run_shows_each_containers_output_and_exits_as_they_do(web):
    out, errors = web.kubeyarn(
        "run", "-q", web.name, "-c", 2, "-e", f"A=={MARKUP}", "sh", "-c", 'echo "$KUBEYARN_INDEX $A $0"', "--gang"
    )
    assert (
        sorted(out.splitlines()) == [f"[{index}] {index} ={SHOWN} --gang" for index in (0, 1)] and "SUCCEEDED" in errors
    )
    fails = "echo try; [ -e $0 ] && exit 7; touch $0; exit 3"
    assert (
        web.kubeyarn("run", "-q", web.name, "--retries=1", "--", "sh", "-c", fails, web.shared / "mark", code=7)[0]
        == "try\ntry\n"
    )
    assert "no-such" in web.kubeyarn("run", "-q", "no-such", "true", code=1)[1]
    assert "spec.groups[0].resources.memory" in web.kubeyarn("run", "--memory=lots", "true", code=1)[1]


def test_run_kills_its_application_when_it_is_interrupted(web):
    process = web.command("run", "-q", web.name, "--name=long", "sh", "-c", "echo began; exec sleep 600")
    assert process.stdout.readline() == "began\n"
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("Killed long.\n", 130)
    web.application("long", state="KILLED")


@pytest.mark.long
def test_on_call_sees_why_one_waits_why_another_died_and_who_uses_the_cluster(web):
    web.edit_queue(maximum={"memory": "128Mi"})
    web.submit("dead", groups=[group("sh", "-c", 'echo "$0"; exit 3', MARKUP)])
    dead = web.application("dead", finalStatus="FAILED")["applicationId"]
    web.submit("hog", groups=[group("sleep", "600", count=3)], applicationName=MARKUP)
    hog = web.application("hog", containers={"running": 2}, diagnostics=bool)["applicationId"]
    web.queue(used={"memory": "128Mi"})
    commands = {
        ("why", "hog"): ("hog waits for 1 container.", "is full", "holds 128Mi and 2 vcores"),
        ("why", dead): ("ended as FAILED", "[bold]x[/bold] :smile:", "kubeyarn logs container_"),
        ("status", f"{hog.replace('application', 'container')}_01_000002"): (SHOWN, "2 running", web.kubelet.node),
        ("apps", "-A", "--state=running", f"--queue={web.name}"): (f"{SHOWN}  {hog}  {web.name}",),
        ("status", MARKUP): (f"{web.name}/hog",),
        ("queues",): (f"└─ {web.name}", "█"),
        ("nodes",): (web.kubelet.node, "128 MiB of 16 GiB"),
        ("top",): (f"system:namespace:{web.name}", f"{hog}  {SHOWN}"),
        ("logs", "yapp/dead"): (f"{SHOWN}\n",),
    }
    with web.keeping_logs():
        for arguments, phrases in commands.items():
            out, _ = web.kubeyarn(*arguments)
            assert all(phrase in out for phrase in phrases) and "\x1b" not in out, out
    assert [
        each["metadata"]["name"] for each in json.loads(web.kubeyarn("apps", "--state=FAILED", "-ojson")[0])["items"]
    ] == ["dead"]
    assert "no application 'cat'" in web.kubeyarn("kill", "hog", "cat", code=1)[1]
    assert web.kubeyarn("kill", hog, "dead")[0] == "hog killed\ndead had already ended as FAILED\n"


def test_logs_follows_new_containers_to_the_applications_end(web):
    with web.keeping_logs():
        script = "seq 3; until [ -e $0 ]; do sleep 0.1; done; echo end"
        web.submit(groups=[group("sh", "-c", script, str(web.shared / "go"))])
        identity = web.application(state="RUNNING")["applicationId"]
        process = web.command("logs", "-f", "app")
        assert process.stdout.readline() == "[01_000001] 1\n"
        web.api.patch("YarnApplication", "app", [{"op": "replace", "path": "/spec/groups/0/count", "value": 2}])
        web.application(containers={"running": 2})
        (web.shared / "go").touch()
        assert len(process.stdout.readlines()) == 7 and process.wait() == 0
        reader, container = User(web, "reader", "get"), f"{identity.replace('application', 'container')}_01_000002"
        until(lambda: len(reader.logs(identity)) == 2)
        assert web.kubeyarn("logs", container, "--tail=2")[0] == "3\nend\n"
        assert "there are console" in web.kubeyarn("logs", "app", "--file=stderr", code=1)[1]
        assert "VIEW_APP" in web.kubeyarn("logs", identity, user=User(web, "stranger"), code=1)[1]


def test_ui_lets_in_the_one_browser_that_has_its_link(web):
    process = web.command("ui", "--no-browser")
    try:
        link = process.stdout.readline().strip().replace("localhost", "127.0.0.1")
        base, cookie = link.partition("/enter")[0], call("GET", link).headers["Set-Cookie"].partition(";")[0]
        assert "Set-Cookie" not in call("GET", link).headers
        page = call("GET", f"{base}/cluster", headers={"Cookie": cookie})
        assert web.name in page.text and page.headers["Content-Type"].startswith("text/html")
        assert call("GET", f"{base}/cluster", headers={"Accept": "text/html"}).headers["Location"].startswith("/login")
        assert web.call("GET", "/cluster", headers={"Cookie": cookie}).status_code == 401
    finally:
        process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]


async def test_a_url_that_leads_to_some_other_page_is_refused(web):
    async def page(request):
        return Response(text="<h1>Sign in</h1>", content_type="text/html")

    async with test_utils.RawTestServer(page, host="127.0.0.1") as server:
        _, said = await asyncio.to_thread(web.kubeyarn, "nodes", f"--url=http://127.0.0.1:{server.port}", code=1)
    assert "is not the operator's web port" in said
