"""An application that is submitted and followed by REST alone, with a plain HTTP client in a pod."""

import json
from xml.etree import ElementTree

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import status, wait

pytestmark = pytest.mark.long

CALL = f"""
import os, sys, urllib.request as web
method, path, kind = sys.argv[1:]
headers = {{"Authorization": "Bearer " + os.environ["TOKEN"], "Accept": kind, "Content-Type": kind}}
url, body = "http://{estate.WEB}/ws/v1/cluster/" + path, sys.stdin.buffer.read() or None
request = web.Request(url, body, headers, method=method)
print(web.urlopen(request).read().decode())
"""
MASTER = """
import asyncio, os
from kubeyarn.client import FinalStatus, Launch, Master, Resource

class Once(Master):
    async def on_registered(self, registration):
        self.request(Resource(memory=64, vcores=1))
    async def on_containers_allocated(self, containers):
        self.start(containers[0], Launch(f"echo {os.environ['WORDS']} >{os.environ['RESULT']}"))
    async def on_containers_completed(self, statuses):
        self.finish(FinalStatus.SUCCEEDED)

asyncio.run(Once().run())
"""


def test_rest_submit_runs_a_master_from_a_local_resource_and_kills_one_that_came_as_xml(shell):
    client, token = shell.put("call.py", CALL), shell.run("kubeyarn token").stdout.strip()

    def call(method, path, body="", kind="json"):
        return shell.run(f"TOKEN={token} python3 {client} {method} {path} application/{kind}", body).stdout

    def report(identity):
        return json.loads(call("GET", f"apps/{identity}"))["app"]

    path = shell.put("master.py", MASTER)
    size, changed_at = shell.run(f"stat -c '%s %.3Y' {path}").stdout.replace(".", "").split()
    file = {"resource": f"file://{path}", "type": "FILE", "visibility": "APPLICATION"}
    variables = {"WORDS": "by REST", "RESULT": f"{shell.folder}/result"}
    launch = {
        "local-resources": {"entry": [{"key": "m.py", "value": file | {"size": size, "timestamp": changed_at}}]},
        "environment": {"entry": [{"key": name, "value": value} for name, value in variables.items()]},
        "commands": {"command": "python3 m.py 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr"},
    }
    identity = json.loads(call("POST", "apps/new-application"))["application-id"]
    context = {"application-id": identity, "queue": estate.QUEUE, "resource": {"memory": 128, "vCores": 1}}
    call("POST", "apps", json.dumps(context | {"am-container-spec": launch}))
    wait(lambda: report(identity)["finalStatus"] == "SUCCEEDED", lambda: report(identity))
    assert shell.lines("result") == ["by REST"]

    identity = ElementTree.fromstring(call("POST", "apps/new-application", kind="xml")).findtext("application-id")
    context = f"""<application-submission-context>
        <application-id>{identity}</application-id><queue>{estate.QUEUE}</queue>
        <resource><memory>64</memory><vCores>1</vCores></resource>
        <am-container-spec><commands><command>sleep 600</command></commands></am-container-spec>
    </application-submission-context>"""
    call("POST", "apps", context, "xml")
    status(name := "yapp/" + identity.replace("_", "-"), containers={"running": 1})
    call("PUT", f"apps/{identity}/state", "<appstate><state>KILLED</state></appstate>", "xml")
    status(name, state="KILLED")
