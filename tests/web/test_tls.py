"""TLS on the web port and to the log server."""

import asyncio
import ssl

import pytest
import requests

from kubeyarn import tls
from kubeyarn.hadoop.conf import site_files
from tests.harness.certificates import write_certificate
from tests.harness.waiting import until
from tests.harness.web_site import User, call


def shown(port):
    return ssl.get_server_certificate(("127.0.0.1", port))


async def test_logs_and_pages_go_by_tls_and_follow_a_new_authority_while_a_container_runs(idle_web):
    web, folder = idle_web, idle_web.folder / "tls"
    write_certificate(folder, "127.0.0.1")
    web.operator.constants["kubeyarn.rpc.resource_tracker.service.LONG_POLL_SECONDS"] = 1
    web.operator.constants["kubeyarn.kube.controllers.containers.consoles.TOKEN_SECONDS"] = 1
    web.start_with_tls(folder)
    reader = await asyncio.to_thread(User, web, "reader", "get")
    with web.keeping_logs(tls=folder):
        async with web.targeting() as target:
            master = await target.registered()
            container = await master.run("echo kept >$LOG_DIRS/file; echo said; sleep 600")
            write_certificate(folder, "127.0.0.1")
            new = (folder / "tls.crt").read_text()
            until(lambda: shown(web.web_port) == shown(web.log_port) == new)
            listed = reader.get(f"/ws/v1/cluster/apps/{master.id}/appattempts/{master.attempt}/containers").json()
            assert listed["container"][0]["logUrl"].startswith(f"https://127.0.0.1:{web.web_port}/")
            await master.nodes.stop(container)
            await master.ending(container)
            await master.finish()
        until(lambda: reader.logs(master.id).get((1, "file")) == b"kept\n")
        until(lambda: b"said" in reader.logs(master.id).get((1, "console"), b""))
        for port in (web.web_port, web.log_port):
            with pytest.raises(requests.ConnectionError):
                call("GET", f"http://127.0.0.1:{port}/healthz")
    written = site_files.properties(site_files.parse(web.folder / "reader/yarn-site.xml"))
    assert written["yarn.http.policy"] == "HTTPS_ONLY"
    assert written["yarn.nodemanager.remote-app-log-dir"].startswith("swebhdfs://")


@pytest.mark.parametrize("damage", ["tls.crt", "tls.key", "ca.crt"])
def test_a_broken_secret_stops_a_start_and_does_not_replace_a_good_certificate(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(tls, "CHECK_SECONDS", 0)
    write_certificate(tmp_path, "host")
    certificate = tls.Certificate(tmp_path)
    good = certificate.authority()
    (tmp_path / damage).write_text("-----BEGIN CERTIFICATE-----\ndamaged\n-----END CERTIFICATE-----\n")
    assert certificate.authority() == good
    with pytest.raises(OSError, match="unencrypted PEM"):
        tls.Certificate(tmp_path)


def test_without_an_authority_the_certificate_itself_is_trusted_and_its_key_stays_here(tmp_path):
    write_certificate(tmp_path, "host")
    (tmp_path / "ca.crt").unlink()
    chain = (tmp_path / "tls.crt").read_text()
    (tmp_path / "tls.crt").write_bytes((chain + (tmp_path / "tls.key").read_text()).replace("\n", "\r\n").encode())
    assert tls.Certificate(tmp_path).authority().replace("\r", "") == chain
