"""The pages in Chromium. Screenshots go to build/screenshots."""

import json
import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.harness.kind.browser import photograph, signed_in
from tests.harness.kind.kubectl import IMAGE, apply, cluster, kubectl, status, submit
from tests.harness.manifests import application, group, launch, queue

pytestmark = pytest.mark.long

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>\x1b[31m"
SHOWN = MARKUP.replace("\x1b", "\\x1b")
SLEEP = ("sleep", "600")
# A master's page that tries to act as its viewer.
THIEF = """
import http.server
PAGE = b'''<!doctype html><script>
const home = location.origin.replace(/application-[0-9-]+[.]/, ""), id = location.pathname.split("/")[2];
const attempt = (url, more) =>
  fetch(url, {credentials: "include", ...more}).then(answer => answer.status, () => "blocked");
Promise.all([
  attempt("/ws/v1/cluster/apps"),
  attempt(home + "/ws/v1/cluster/apps"),
  attempt(home + `/cluster/app/${id}/kill`, {method: "POST", mode: "no-cors"}),
  attempt(`/proxy/${id}/own`),
]).then(results => document.body.innerText = JSON.stringify([document.cookie, ...results]));
</script><body>'''
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200); self.send_header("Content-Type", "text/html"); self.end_headers()
        self.wfile.write(PAGE)
http.server.HTTPServer(("", 4040), Page).serve_forever()
"""


def go(page, path):
    return page.goto(urljoin(page.url, path))


def test_web_pages_answer_who_holds_the_cluster_why_one_waits_and_why_one_died(browser, temporary):
    temporary(
        queue("analytics", guarantee={"percent": 60}),
        queue("etl", parent="analytics", guarantee={"percent": 25}),
        queue("adhoc", parent="analytics", guarantee={"percent": 25}, maximum={"memory": "6Gi"}),
        queue("streaming", guarantee={"percent": 30}, maximum={"percent": 50}),
    )
    submit("nightly-rollup", queue="etl", groups=[group(*SLEEP, count=4, memory="3Gi")], tags=["nightly"])
    submit("click-stream", queue="streaming", groups=[group(*SLEEP, count=3, memory="2Gi")])
    submit("backfill", queue="adhoc", groups=[group(*SLEEP, count=5, memory="2Gi")])
    script = 'echo "reading part $KUBEYARN_INDEX"; sleep $((KUBEYARN_INDEX * 2)); '
    script += '[ $KUBEYARN_INDEX != 3 ] || { echo "$0"; exit 3; }'
    submit("broken", queue="etl", groups=[group("sh", "-c", script, MARKUP, count=5)], applicationName=MARKUP)
    status("yapp/broken", finalStatus="FAILED", containers={"running": 0})
    status("yapp/backfill", containers={"running": 3})

    with signed_in(browser) as page:
        dialogs = []
        page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
        expect(page.locator("#queues tr", has_text="adhoc").first).to_contain_text('queue "adhoc" is full')
        expect(page.locator("#users")).to_contain_text("system:namespace:default")
        photograph(page, "cluster")
        page.get_by_role("link", name="Nodes", exact=True).click()
        expect(page.locator("#nodes")).to_contain_text("kubeyarn-worker2")
        photograph(page, "nodes")
        page.get_by_role("link", name="Applications", exact=True).click()
        expect(page.locator("#applications tr")).to_have_count(5)
        photograph(page, "applications")
        page.get_by_role("searchbox").fill("<b>BOLD")
        page.keyboard.press("Enter")
        expect(page.locator("#applications tr")).to_have_count(2)
        page.get_by_role("link", name=SHOWN).click()
        expect(page.locator("h1")).to_have_text(SHOWN)
        expect(page.locator("#diagnostics")).to_contain_text("<b>bold</b>")
        expect(page.locator("#containers rect.failed")).to_have_count(1)
        expect(page.locator("main img, main b")).to_have_count(0)
        photograph(page, "failed")
        page.get_by_role("link", name="Logs of the last container that failed").click()
        expect(page.locator("#log")).to_have_text(f"reading part 3\n{SHOWN}\n")
        expect(page.locator("main img, main b")).to_have_count(0)
        photograph(page, "log")

        submit("own", unmanaged=True, finish={"finalStatus": "FAILED", "diagnostics": MARKUP})
        go(page, f"/cluster/app/{status('yapp/own', state='FINISHED')['applicationId']}")
        expect(page.locator("#diagnostics pre")).to_have_text(SHOWN)

        go(page, f"/cluster/app/{status('yapp/backfill')['applicationId']}")
        expect(page.locator(".note.waiting")).to_contain_text("is full")
        page.emulate_media(color_scheme="dark")
        photograph(page, "waiting")
        page.get_by_text("Kill…").click()
        page.get_by_role("button", name="Kill it now").click()
        expect(page.locator(".title .badge")).to_have_text("killed")
        assert dialogs == []


def test_web_refuses_a_user_without_view_app(browser, temporary, tmp_path):
    rbac, who = "rbac.authorization.k8s.io", [{"kind": "ServiceAccount", "namespace": "default", "name": "stranger"}]
    role = {"apiGroup": rbac, "kind": "ClusterRole", "name": "kubeyarn-token"}
    binding = {"apiVersion": f"{rbac}/v1", "metadata": {"name": "stranger"}, "subjects": who}
    temporary(
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "stranger"}},
        binding | {"kind": "ClusterRoleBinding", "roleRef": role},
    )
    submit("closed", groups=[group("echo", "private")])
    submit("open", groups=[group("echo", "public")], acls={"view": "system:serviceaccount:default:stranger"})
    closed, shared = (status(f"yapp/{name}", finalStatus="SUCCEEDED")["applicationId"] for name in ("closed", "open"))
    config = json.loads(kubectl("config", "view", "--raw", "-o", "json").stdout)
    config["users"][0]["user"] = {"token": kubectl("create", "token", "stranger").stdout.strip()}
    (tmp_path / "config").write_text(json.dumps(config))
    token = cluster("exec", "kubeyarn", "token", f"--kubeconfig={tmp_path}/config").stdout

    with signed_in(browser) as page:
        page.get_by_role("button", name="Sign out").click()
        go(page, f"/cluster/app/{closed}")
        photograph(page, "sign-in")
        page.get_by_label("Token").fill(token.strip())
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("cannot perform operation VIEW_APP")
        photograph(page, "refused")
        assert go(page, f"/cluster/app/{closed}/logs").status == 403
        go(page, f"/cluster/app/{shared}/logs")
        page.get_by_role("link", name="console").click()
        expect(page.locator("#log")).to_have_text("public\n")


def test_web_page_of_a_master_cannot_act_with_its_viewers_session(browser):
    apply(application("thief", image=IMAGE, master=launch("python3", "-c", THIEF), report={"trackingUrl": "any:4040"}))
    identity = status("yapp/thief", state="RUNNING")["applicationId"]
    with signed_in(browser, identity) as page:
        page.get_by_role("link", name=re.compile("Master.s page")).click()
        expect(page.locator("body")).to_have_text('["",404,"blocked","blocked",200]')
    assert status("yapp/thief")["state"] == "RUNNING"
