"""The proxy to masters' pages, at /proxy/ID/."""

import http.server
import json
import threading
from urllib.parse import urlsplit

import pytest

from kubeyarn.web import log_links
from tests.harness.manifests import launch
from tests.harness.web_site import User


class Master(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(302 if "away=" in self.path else 200)
        self.send_header("Location", self.path.partition("away=")[2])
        self.send_header("Set-Cookie", "kubeyarn=mine; Path=/")
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(json.dumps({"path": self.path, "headers": str(self.headers)}).encode())


@pytest.fixture
def master(web):
    """The path of the proxy, and the address of the page behind it."""
    web.submit(master=launch("sleep", "600"))
    status = web.application(state="RUNNING")
    with http.server.ThreadingHTTPServer((status["master"]["host"], 0), Master) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        # It names the operator's own host, which must not be where the proxy goes.
        web.edit(report={"trackingUrl": f"127.0.0.1:{server.server_port}/ui/"})
        web.application(master={"trackingUrl": bool})
        yield f"/proxy/{status['applicationId']}", "http://{}:{}".format(*server.server_address)
        server.shutdown()


def test_a_masters_links_to_logs_lead_to_the_logs(web, master):
    user, (proxy, _) = User(web, "reader", "get"), master
    web.request("worker", "sh", "-c", "echo '<b>hello'")
    container = web.container("worker", exitStatus=0)["containerId"]
    path = f"/node/containerlogs/{container}/ann"
    assert user.get(f"{proxy}/?link=http://10.1.2.3:8041{path}").json()["path"] == f"/ui/?link={proxy}{path}"
    with web.keeping_logs():
        answer = user.get(f"{proxy}{path}?start=-4096")
        assert (answer.text, answer.headers["Content-Type"]) == ("<b>hello\n", "text/plain; charset=utf-8")
        assert user.get(f"{proxy}{path}?start=-3").text.endswith("to see them]\nlo\n")
        assert user.get(f"{proxy}{path}/stderr").status_code == 404
        assert User(web, "stranger").get(proxy + path).status_code == 403


@pytest.mark.parametrize("size", [1, 7, 400, 10_000])
async def test_a_link_is_rewritten_wherever_the_page_is_cut(size):
    def page(start):
        return b"".join(
            b"x" * count + b'"%s/node/containerlogs/a" http://other/node/' % start for count in (0, 333, 900)
        )

    async def chunks():
        for at in range(0, len(text := page(b"http://[fd00::1]:8041")), size):
            yield text[at : at + size]

    assert b"".join([each async for each in log_links.rewritten(chunks(), "/proxy/a")]) == page(b"/proxy/a")


def test_it_reaches_only_the_masters_pod_which_gets_no_token_and_sets_no_cookie(web, master):
    user, (proxy, address) = User(web, "reader", "get"), master
    answer = user.get(f"{proxy}/jobs/a%2Fb?id=1%202", headers={"Cookie": f"kubeyarn={user.token}"})
    assert answer.json()["path"] == "/ui/jobs/a%2Fb?id=1%202" and user.token not in answer.text
    assert "proxy-user=system%3Aserviceaccount" in answer.text and "Set-Cookie" not in answer.headers
    assert answer.headers["Content-Security-Policy"].startswith("sandbox") and "same-origin" not in str(answer.headers)
    for said, sent in (
        (f"{address}/ui/stages/", f"{proxy}/stages/"),
        (f"{proxy}/x", f"{proxy}/x"),
        (web.url + "/readyz",) * 2,
    ):
        assert user.get(f"{proxy}/?away={said}").headers["Location"] == sent
    assert user.call("POST", f"{proxy}/").status_code == 405

    for url, status in ((f"http://127.0.0.1:{web.web_port}/readyz", 502), ("https://host/", 502), ("host:99999", 502)):
        web.edit(report={"trackingUrl": url})
        web.application(master={"trackingUrl": url})
        assert user.get(f"{proxy}/").status_code == status
    web.edit(kill=True)
    web.application(state="KILLED")
    assert user.get(f"{proxy}/").headers["Location"] == proxy.replace("/proxy", "/cluster/app")


def test_only_those_who_may_modify_an_application_send_its_master_commands(web, master):
    viewer, owner, (proxy, _) = User(web, "viewer", "get"), User(web, "owner", "get", "patch"), master

    def by_signed_link(user, path):
        onward = urlsplit(user.browse(f"{proxy}/").headers["Location"])
        entered = web.call("GET", f"{onward.path}?{onward.query}", headers={"Host": onward.netloc})
        cookie = entered.headers["Set-Cookie"].partition(";")[0]
        return web.call("GET", path, headers={"Host": onward.netloc, "Cookie": cookie, "Sec-Fetch-Site": "same-origin"})

    for order in ("jobs/job/kill/?id=1", "stages/stage/%256Bill?id=1", "jobs/job/KILL;a?id=1", "jobs/1/yarn-cancel"):
        for get in (User.get, by_signed_link):
            assert [get(each, f"{proxy}/{order}").status_code for each in (viewer, owner)] == [403, 200]
    assert viewer.get(f"{proxy}/jobs/?sort=kill").ok


def test_a_browser_is_sent_to_an_origin_that_has_only_that_page(web, master):
    web.submit("other", master=launch("sleep", "600"))
    user, (proxy, _) = User(web, "reader", "get"), master
    other = web.application("other", state="RUNNING")["applicationId"]
    onward = urlsplit(user.browse(f"{proxy}/jobs?id=1").headers["Location"])
    assert onward.netloc == f"{proxy[7:].replace('_', '-')}.localhost:{web.web_port}"
    there = {"Host": onward.netloc}
    assert web.call("GET", f"{proxy}/", headers=there).status_code == 401
    entered = web.call("GET", f"{onward.path}?{onward.query}", headers=there)
    assert entered.headers["Refresh"] == f"0; url={proxy}/" and "jobs" not in onward.path
    there["Cookie"] = entered.headers["Set-Cookie"].partition(";")[0]
    for site in ("cross-site", "same-site", None):
        assert web.call("GET", f"{proxy}/kill", headers=there | {"Sec-Fetch-Site": site}).status_code == 401
    assert "proxyDomain" in user.browse(f"{proxy}/kill", headers={"Host": "yarn.example"}).text
    there["Sec-Fetch-Site"] = "same-origin"
    answer = web.call("GET", f"{proxy}/jobs?id=1", headers=there)
    assert answer.json()["path"] == "/ui/jobs?id=1" and "Content-Security-Policy" not in answer.headers
    for path in ("/cluster", "/login", "/ws/v1/cluster/apps", f"/proxy/{other}/"):
        assert user.get(path, headers=there).status_code == 404
    stolen = there | {"Host": f"{other.replace('_', '-')}.localhost"}
    assert web.call("GET", f"/proxy/{other}/", headers=stolen).status_code == 401
