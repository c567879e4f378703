"""The pages in Chromium. Screenshots go to build/screenshots."""

import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.harness.kind.browser import photograph, signed_in
from tests.harness.kind.kubectl import (
    IMAGE,
    apply,
    cluster,
    container,
    kubectl,
    status,
    submit,
    user_without_rights,
    wait,
)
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
    broken = status("yapp/broken", finalStatus="FAILED", containers={"running": 0})["applicationId"]
    status("yapp/backfill", containers={"running": 3})

    with signed_in(browser) as page:
        dialogs = []
        page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
        expect(page.locator("#queues tr", has_text="adhoc").first).to_contain_text('queue "adhoc" is full')
        expect(page.locator("#users")).to_contain_text("system:namespace:default")
        # Each bar has one resource, and its whole length is the queue's own maximum.
        memory = page.locator("#queues tr", has=page.get_by_role("link", name="adhoc")).locator("[data-label=Memory]")
        expect(memory).to_contain_text("6 GiB of 6 GiB")
        expect(memory.get_by_role("img")).to_have_attribute("aria-label", "100.00%")
        photograph(page, "cluster")
        page.get_by_role("link", name="analytics").click()
        expect(page.locator("#holders tr a[href^='/cluster/app/']")).to_have_text(["nightly-rollup", "backfill"])
        expect(page.locator("#waiters")).to_contain_text("backfill")
        page.get_by_role("link", name="7d").click()
        expect(page.get_by_role("img", name="Memory over the last 7d")).to_be_visible()
        page.get_by_role("link", name="1h").click()
        photograph(page, "queue")
        page.get_by_role("link", name="Nodes", exact=True).click()
        photograph(page, "nodes")
        page.get_by_role("link", name=container("click-stream", state="RUNNING")["node"], exact=True).click()
        expect(page.locator("#containers")).to_contain_text("click-stream")
        photograph(page, "node")

        kubectl("delete", "yapp", "broken")
        page.get_by_role("link", name="Applications", exact=True).click()
        photograph(page, "applications")
        for words, name in (
            ("root.analytics.adhoc", "backfill"),
            ("default/click-stream", "click-stream"),
            (f"analytics BOLD {broken}", SHOWN),
        ):
            page.get_by_role("searchbox").fill(words)
            page.keyboard.press("Enter")
            expect(page.locator("#applications td > a[href^='/cluster/app/']").first).to_have_text(name)
        expect(page.locator("#applications [data-label=Ended]")).to_contain_text("UTC")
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
        expect(page.locator(".note.waiting #holders").get_by_role("link", name="backfill")).to_have_count(0)
        submit("late", queue="adhoc", groups=[group(*SLEEP, memory="1Gi")])
        go(page, f"/cluster/app/{status('yapp/late', diagnostics=bool)['applicationId']}")
        page.emulate_media(color_scheme="dark")
        photograph(page, "waiting")
        page.locator("#holders").get_by_role("link", name="backfill").click()
        page.get_by_text("Kill…").click()
        expect(page.locator("h1")).to_have_text("Kill “backfill”?")
        photograph(page, "kill")
        page.get_by_role("link", name="Cancel").click()
        expect(page.locator(".title .badge")).to_have_text("running")
        page.get_by_text("Kill…").click()
        page.get_by_role("button", name="Kill it").click()
        expect(page.locator(".title .badge")).to_have_text("killed")
        assert dialogs == []


def test_web_log_opens_at_its_end_is_followed_and_downloads(browser):
    script = 'seq -f %0100g 40000; until [ -e /tmp/a ]; do sleep 0.2; done; echo "$0"; '
    script += "until [ -e /tmp/b ]; do sleep 0.2; done; echo é; seq 300 >&2; sleep 1; echo the cause; exit 1"
    submit("chatty", groups=[group("sh", "-c", script, MARKUP), group("true", name="unborn", image="localhost/none")])
    running, identity = container("chatty", state="RUNNING", startTime=bool), status("yapp/chatty")["applicationId"]
    with signed_in(browser, identity) as page:
        expect(page.locator("#containers tr")).to_have_count(3)
        page.locator("#containers a[href*='/logs/']").click()  # Only the container that started has a link.
        expect(page.get_by_role("status")).to_have_text("Following.")
        kubectl("exec", running["pod"], "--", "touch", "/tmp/a")
        wait(lambda: page.locator("#log").text_content().endswith(f"{40_000:0100}\n{SHOWN}\n"))
        expect(page.locator("main img, main b")).to_have_count(0)
        box, text = (page.locator(each).bounding_box() for each in (".log", "#log"))
        assert text["y"] < 0 < box["y"] + box["height"] - text["y"] - text["height"] < 30
        photograph(page, "following")
        page.get_by_role("button", name="Pause").click()
        expect(page.get_by_role("status")).to_contain_text("This is a snapshot")
        kubectl("exec", running["pod"], "--", "touch", "/tmp/b", check=False)
        page.get_by_role("button", name="Follow").click()
        expect(page.get_by_role("status")).to_contain_text("The log has ended", timeout=60_000)
        assert page.locator("#log").text_content().count(SHOWN) == 1
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        saved = download.value.path().read_text()
        assert download.value.suggested_filename == f"{running['containerId']}-console.txt"
        assert saved.startswith("".join(f"{each + 1:0100}\n" for each in range(40_000))) and "the cause" in saved

        # A session that has ended leads to the sign-in, and not to an error of the API.
        page.context.clear_cookies()
        page.get_by_role("link", name="Download").click()
        expect(page.locator("h1")).to_have_text("Sign in")


def test_web_refuses_a_user_without_view_app(browser, temporary, tmp_path):
    submit("closed", groups=[group("echo", "private")])
    submit("open", groups=[group("echo", "public")], acls={"view": "system:serviceaccount:default:stranger"})
    submit("running", groups=[group(*SLEEP)])
    node = container("running", state="RUNNING")["node"]
    closed, shared = (status(f"yapp/{name}", finalStatus="SUCCEEDED")["applicationId"] for name in ("closed", "open"))
    token = cluster("exec", "kubeyarn", "token", f"--kubeconfig={user_without_rights(temporary, tmp_path)}").stdout

    with signed_in(browser) as page:
        page.get_by_role("button", name="Sign out").click()
        go(page, f"/cluster/app/{closed}")
        photograph(page, "sign-in")
        page.get_by_label("Token").fill(token.strip())
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("cannot perform operation VIEW_APP")
        photograph(page, "refused")
        page.get_by_role("link", name="Nodes", exact=True).click()
        page.get_by_role("link", name=node, exact=True).click()
        expect(page.locator("main")).to_contain_text("It has 1 of applications that you may not view.")
        go(page, "/cluster/queue/default")
        expect(page.locator("#holders [data-label=Holds]")).to_have_text("")
        assert go(page, f"/cluster/app/{closed}/logs").status == 403
        go(page, f"/cluster/app/{shared}/logs")
        page.get_by_role("link", name="console").click()
        expect(page.locator("#log")).to_have_text("public\n")
        kubectl("delete", "yapp", "closed", "open")
        assert [go(page, f"/cluster/app/{each}").status for each in (closed, shared)] == [404, 200]
        go(page, "/cluster/apps?state=succeeded")
        assert shared in page.content() and closed not in page.content()


def test_web_page_of_a_master_cannot_act_with_its_viewers_session(browser):
    apply(application("thief", image=IMAGE, master=launch("python3", "-c", THIEF), report={"trackingUrl": "any:4040"}))
    identity = status("yapp/thief", state="RUNNING")["applicationId"]
    with signed_in(browser, identity) as page:
        page.get_by_role("link", name=re.compile("Master.s page")).click()
        expect(page.locator("body")).to_have_text('["",404,"blocked","blocked",200]')
    assert status("yapp/thief")["state"] == "RUNNING"
